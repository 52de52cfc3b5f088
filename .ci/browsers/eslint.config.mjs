// Checks the pages' scripts against the oldest browsers that the manual names.
import compat from "eslint-plugin-compat";

export default [
  {
    ...compat.configs["flat/recommended"],
    languageOptions: { ecmaVersion: 2022, sourceType: "module" },
    settings: {
      browsers: ["safari 15.4", "ios_saf 15.4", "chrome 105", "firefox 132"],
      lintAllEsApis: true,
      polyfills: ["navigator.wakeLock", "navigator.audioSession", "screen.orientation"], // the scripts do without these
    },
  },
];
