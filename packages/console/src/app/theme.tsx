import * as tokens from '@cloudscape-design/design-tokens';
import { applyMode, Mode } from '@cloudscape-design/global-styles';
import { createContext, type ReactNode, use, useLayoutEffect, useState } from 'react';

export type Theme = 'light' | 'dark';

/** Cloudscape's own variables have names that change with its version, so style sheets use these. */
const VARIABLES = {
  '--text': tokens.colorTextBodyDefault,
  '--text-quiet': tokens.colorTextBodySecondary,
  '--surface': tokens.colorBackgroundContainerContent,
  '--surface-shaded': tokens.colorBackgroundCellShaded,
  '--surface-selected': tokens.colorBackgroundItemSelected,
  '--line': tokens.colorBorderDividerDefault,
  '--line-quiet': tokens.colorBorderDividerSecondary,
  '--accent': tokens.colorTextAccent,
  '--good': tokens.colorTextStatusSuccess,
  '--bad': tokens.colorTextStatusError,
  '--warning': tokens.colorTextStatusWarning,
  '--monospace': tokens.fontFamilyMonospace,
};
for (const [name, value] of Object.entries(VARIABLES)) document.body.style.setProperty(name, value);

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
  useLayoutEffect(() => applyMode(theme === 'dark' ? Mode.Dark : Mode.Light), [theme]);
  const choose = (chosen: Theme) => {
    localStorage.setItem(STORAGE_KEY, chosen);
    setTheme(chosen);
  };
  return <ThemeContext value={{ theme, choose }}>{children}</ThemeContext>;
}
