import { createRoot } from 'react-dom/client';
import { Entrance } from './session/entrance.js';
import { applySavedTheme } from './shell/theme.js';
import './styles/tokens.css';
import './styles/base.css';
import './styles/controls.css';
import './styles/surfaces.css';
import './shell/shell.css';

applySavedTheme();
const root = document.getElementById('root');
if (root) createRoot(root).render(<Entrance />);
