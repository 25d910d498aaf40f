// Fill's rules as the forms ask for them.

/** @typedef {import("../view.js").Field} Field */

/** @type {Record<string, Record<string, string | number | boolean>>} */
export const PRESETS = {
  battle: { colorCount: 6, corners: "topLeft", captureTrapped: true, allowOpponentColor: true },
  filler: { colorCount: 6, corners: "bottomLeft", captureTrapped: false, allowOpponentColor: false },
};

/** @type {Record<string, {width: number, height: number}>} */
export const SIZES = { battle: { width: 15, height: 15 }, filler: { width: 8, height: 7 } };

/** @type {Record<string, string>} */
export const PRESET_NAMES = { battle: "Fill Battle", filler: "Filler" };

/** The preset that spelled-out rules are, if any. @param {Record<string, any>} rules */
export const presetOf = (rules) =>
  Object.keys(PRESETS).find((name) => Object.entries(PRESETS[name]).every(([rule, value]) => rules[rule] === value));

/** The fields that a generated board and a copied one share. @type {Field[]} */
export const BOARD_FIELDS = [
  { name: "width", label: "Width", value: 15, min: 2, max: 64 },
  { name: "height", label: "Height", value: 15, min: 2, max: 64 },
  { name: "colorCount", label: "Colours", value: 6, min: 3, max: 10 },
  {
    name: "corners",
    label: "Circle starts",
    value: "topLeft",
    options: { topLeft: "top left", bottomLeft: "bottom left" },
  },
  { name: "captureTrapped", label: "Capture trapped cells", value: true },
  { name: "allowOpponentColor", label: "Allow the rival's colour", value: true },
];
