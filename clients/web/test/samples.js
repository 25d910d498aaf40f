// Games and pictures that several tests use.

/** Circle wins by taking the four greens. After any other move Diamond takes them, and wins. */
export const RACE = { game: "fill", position: { colors: ["012", "113", "214"] }, rules: { captureTrapped: false } };

/** Under Filler's rules it stands 15–16, and Circle wins by 6 with black. Under Fill Battle's, yellow is best. */
export const FILLER = ["52544444", "45154444", "30525044", "40051444", "00000344", "03045105", "00000314"];

/** A game of Strands to its end, so small that every position is soon solved. */
export const SMALL = {
  game: "strands",
  position: { layout: ["222", "2112", "21112", "2112", "222"], stones: ["11.", "....", ".....", "....", "0.."] },
  moves: ["a2,a3", "d1,e3", "b1,b4", "c5,d4", "c1", "d2", "b2", "c2", "b3", "c3", "c4", "d3"],
};

/** Two robots each, already placed. */
export const PLACED = { game: "rectangle", rules: { size: 12, robots: 2 }, moves: ["2,2 2,6/9,9 9,5"] };

export const MARKUP = '<img id="planted" src="x">';

/** A picture of a phone that shows a Filler board. `?` is a cell of no colour of the game. */
export async function screenshotOf(page, rows, type = "image/png") {
  const address = await page.evaluate(
    ([rows, type]) => {
      const colors = ["#d8435a", "#a0cc5c", "#f7df4e", "#58a8ec", "#6a4ca0", "#414141"];
      const canvas = Object.assign(document.createElement("canvas"), { width: 590, height: 1200 });
      const context = Object.assign(canvas.getContext("2d"), { fillStyle: "#d4d4d4" });
      context.fillRect(0, 0, canvas.width, canvas.height);
      for (const [y, row] of rows.entries()) {
        for (const [x, color] of [...row].entries()) {
          context.fillStyle = colors[color] ?? "#e89150";
          context.fillRect(71 + 56 * x, 380 + 56 * y, 56, 56);
        }
      }
      return canvas.toDataURL(type);
    },
    [rows, type],
  );
  return Buffer.from(address.split(",")[1], "base64");
}

export const OPENING = { game: "strands", moves: ["e6", "f5,f7", "f6"] };

/** A Fill board on which a game takes a few moves. */
export const SHORT = { game: "fill", position: { colors: ["012345", "234501", "450123", "012345", "234512"] } };
