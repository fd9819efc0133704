import { tokens } from '@cloudscape-design/design-tokens/index-visual-refresh.json';
import { applyMode, Mode } from '@cloudscape-design/global-styles';
import { createContext, type ReactNode, use, useLayoutEffect, useState } from 'react';

export type Theme = 'light' | 'dark';

/** For style sheets. Cloudscape's own variables have hashed names, which differ between its tokens and its components. */
const COLOURS = {
  '--text': tokens['color-text-body-default'],
  '--text-quiet': tokens['color-text-body-secondary'],
  '--surface': tokens['color-background-container-content'],
  '--surface-shaded': tokens['color-background-cell-shaded'],
  '--surface-selected': tokens['color-background-item-selected'],
  '--line': tokens['color-border-divider-default'],
  '--line-quiet': tokens['color-border-divider-secondary'],
  '--accent': tokens['color-text-accent'],
  '--good': tokens['color-text-status-success'],
  '--bad': tokens['color-text-status-error'],
  '--warning': tokens['color-text-status-warning'],
};
document.body.style.setProperty('--monospace', tokens['font-family-monospace'].$value);

function applyTheme(theme: Theme): void {
  applyMode(theme === 'dark' ? Mode.Dark : Mode.Light);
  for (const [name, { $value }] of Object.entries(COLOURS)) document.body.style.setProperty(name, $value[theme]);
}

const STORAGE_KEY = 'theme';

function firstTheme(): Theme {
  const chosen = localStorage.getItem(STORAGE_KEY);
  const dark = chosen ? chosen === 'dark' : matchMedia('(prefers-color-scheme: dark)').matches;
  return dark ? 'dark' : 'light';
}

const ThemeContext = createContext({ theme: 'light' as Theme, choose: (_: Theme) => {} });

export const useTheme = () => use(ThemeContext);

export function ThemeProvider({ children }: { children: ReactNode }) {
  const [theme, setTheme] = useState(firstTheme);
  useLayoutEffect(() => applyTheme(theme), [theme]);
  const choose = (chosen: Theme) => {
    localStorage.setItem(STORAGE_KEY, chosen);
    setTheme(chosen);
  };
  return <ThemeContext value={{ theme, choose }}>{children}</ThemeContext>;
}
