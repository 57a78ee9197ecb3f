import { createRoot } from 'react-dom/client';
import { Router } from 'wouter';
import { App } from './app.js';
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
const root = document.getElementById('root');
const app = (
  <Router aroundNav={guardNavigation}>
    <App />
  </Router>
);
if (root) createRoot(root).render(app);
