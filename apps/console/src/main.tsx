import { createRoot } from 'react-dom/client';
import { Router } from 'wouter';
import { App } from './app.js';
import { signInOnArrival } from './session/arrival.js';
import { followOtherTabs } from './session/shared-sign-in.js';
import { PopupDone } from './session/sign-in.js';
import { relayPopupAnswer } from './session/sso.js';
import { guardNavigation } from './shell/navigation.js';
import { applySavedTheme } from './shell/shell.js';
import { ignoreSecondClicks } from './ui/double-click.js';
import { keepFocusInPlace } from './ui/focus.js';
import './styles/tokens.css';
import './styles/base.css';
import './styles/controls.css';
import './styles/surfaces.css';
import './shell/shell.css';

applySavedTheme();
keepFocusInPlace();
ignoreSecondClicks();
followOtherTabs();
const root = document.getElementById('root');
const app = relayPopupAnswer() ? (
  <PopupDone />
) : (
  <Router aroundNav={guardNavigation}>
    <App arrival={signInOnArrival()} />
  </Router>
);
if (root) createRoot(root).render(app);
