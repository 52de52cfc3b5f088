// Checks the pages' scripts against the oldest browsers that the manual names.
import baseline from "eslint-plugin-baseline-js";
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
  {
    // The plugin above knows each browser's version, but overlooks static methods such as AbortSignal.timeout.
    plugins: { baseline },
    rules: {
      "baseline/use-baseline": [
        "error",
        {
          available: 2022, // the year of Safari 15.4
          includeWebApis: { preset: "auto" },
          includeJsBuiltins: { preset: "auto" },
          // Safari 15 has the last, and fails only if two modules import the one that uses it.
          ignoreFeatures: ["screen-wake-lock", "audio-session", "top-level-await"],
        },
      ],
    },
  },
];
