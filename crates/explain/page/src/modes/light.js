// Where it is dark, which lights reach the chosen face, and which cost most.

import { pieceChoice, placeChoice } from "../choice.js";
import { button, html, legend, note, press, refill, terms } from "../dom.js";
import { distanceOnPlan, least, sum } from "../geometry.js";
import { inksOfLight } from "../lightmaps.js";
import { HUES, INKS, css, lightGradient } from "../palette.js";
import { LISTED, PlaceList, firstApart } from "../places.js";
import { lowestFirst } from "../plan.js";
import { capitalised, counted, grouped, percent, rounded, sourceOf } from "../words.js";

/** @import { Choice } from "../choice.js" */
/** @import { Desk, Look, Mode } from "../desk.js" */
/** @import { Vector } from "../geometry.js" */
/** @import { Lamp, Level, Lighting, Piece } from "../level.js" */
/** @import { Pen } from "../pen.js" */
/** @import { Entry } from "../places.js" */

/** In pixels: how near a click picks a light, and the radii of the cheapest and the dearest. */
const [LAMP_GRIP, SMALL_LAMP, LARGE_LAMP] = [6, 2.5, 12];

/**
 * @param {Desk} desk
 * @returns {Mode}
 */
export function lightMode(desk) {
  const { level, plan } = desk;
  const lighting = /** @type {Lighting} */ (level.lighting);
  const { faces, lamps, dark } = lighting;
  const inks = inksOfLight(lighting);
  const floors = level.pieces.filter(({ place }) => faces[place]?.area);
  const shadows = shadowsOf(desk, lighting);
  const costliest = lamps.filter(({ share }) => share > 0).sort((a, b) => b.share - a.share);
  const stack = level.pieces.toSorted(lowestFirst);

  let showsCost = false;
  const views = ["Dark places", "Costly lights"].map((title, at) => {
    const show = () => {
      showsCost = at === 1;
      desk.refresh();
    };
    return button({}, show, title);
  });
  const [ranking, reaching] = ["places", "reaching"].map((id) => new PlaceList(desk, id));
  const [figures, others] = [html("div"), html("div", { id: "others" })];
  const report = html("p", { id: "reach" });

  /** @type {(lamp: Lamp) => Choice} */
  const lampChoice = (lamp) => ({
    ...(lamp.position ? placeChoice(level, lamp.position) : { subtree: level.tree.root }),
    subject: lamp,
  });
  /** @type {(lamp: Lamp, figure: string) => Entry} */
  const lampEntry = (lamp, figure) => ({
    text: `${nameOfLamp(lamp)}: ${figure}`,
    place: lamp.position,
    subject: lamp,
    choice: () => lampChoice(lamp),
  });

  /** @param {number[]} heights */
  function lampsBetween([low, high]) {
    return lamps.filter(({ position }) => position && low <= position[2] && position[2] <= high);
  }

  function showRanking() {
    const [area, darkArea] = [
      sum(plan.slice.within(floors).map(({ place }) => faces[place]?.area ?? 0)),
      sum(plan.slice.within(shadows).map((shadow) => shadow.area)),
    ];
    const rows = terms([
      ["Floor that is dark", percent(darkArea / (area || 1))],
      ["Lights in the level", grouped(lamps.length)],
    ]);
    figures.replaceChildren(rows);
    press(views, +showsCost);
    if (!showsCost) return ranking.show(firstApart(level, plan.slice.within(shadows)));
    const inSlice = new Set(lampsBetween(plan.slice.heights));
    const dearest = costliest.filter((lamp) => !lamp.position || inSlice.has(lamp));
    ranking.show(
      dearest.slice(0, LISTED).map((it) => lampEntry(it, `${grouped(100 * it.share)}% of rays`)),
    );
  }

  /**
   * Lists the lights that reach a face, and the faces that a click cannot get at.
   * @param {Piece} piece
   * @param {Vector} place
   * @returns {Look}
   */
  function showFace(piece, place) {
    const [face, name] = [faces[piece.place], capitalised(sourceOf(level, piece).join(" "))];
    const reach = reachOf(lighting, piece);
    const lights = lamps.length
      ? `${reach.length ? counted(reach.length, "light reaches", "lights reach") : "No light reaches"} it directly.`
      : "The level's entities name no light.";
    report.textContent = face
      ? `${name} has a mean level of ${face.mean}. ${lights}`
      : `${name} has no lightmap.`;
    reaching.show(reach.map(({ lamp, peak }) => lampEntry(lamp, `up to ${peak}`)));
    const links = plan.piecesAt(place, stack).map((other) => {
      const choose = () => desk.choose(pieceChoice(desk, other, place));
      return button({ "aria-pressed": `${other === piece}` }, choose, roleOf(level, other));
    });
    refill(others, links.length > 1 ? [html("small", {}, "At this place: "), ...links] : []);
    return {
      annotate: (pen) => {
        for (const { lamp } of reach)
          if (lamp.position) pen.stroke([lamp.position, place], css(HUES.partition, 0.7), 1);
        reaching.draw(pen, HUES.partition);
      },
    };
  }

  /**
   * @param {Lamp} lamp
   * @returns {Look}
   */
  function showLamp(lamp) {
    const lit = new Set(
      level.pieces.filter((it) => reachOf(lighting, it).some((by) => by.lamp === lamp)),
    );
    report.textContent = `${nameOfLamp(lamp)} reaches ${counted(lit.size, "face")} of the world, and takes ${grouped(100 * lamp.share)}% of the rays.`;
    return {
      ground: "dim",
      draw: (pen) => {
        pen.pieces((piece) => (lit.has(piece) ? INKS.drawn : undefined));
        drawLamps(pen);
      },
    };
  }

  /** @param {Pen} pen */
  function drawLamps(pen) {
    for (const { position, share } of lampsBetween(plan.slice.shown)) {
      const size = showsCost ? Math.sqrt(share / (costliest[0]?.share ?? 1)) : 0;
      if (position)
        pen.disc(position, Math.max(SMALL_LAMP, LARGE_LAMP * size), css(HUES.partition));
    }
  }

  /** @param {Vector} point */
  function pick(point) {
    const away = (/** @type {Lamp} */ { position }) => distanceOnPlan(position ?? point, point);
    const nearest = least(lampsBetween(plan.slice.shown), away);
    return nearest && away(nearest) < LAMP_GRIP * plan.pixel ? lampChoice(nearest) : undefined;
  }

  /** @returns {Look} */
  function update() {
    const { piece, place, subject } = desk.choice;
    const lamp = lamps.find((it) => it === subject);
    showRanking();
    if (!piece) {
      report.textContent = "Click a floor or a wall for its lights, or a light for its faces.";
      reaching.show([]);
      refill(others, []);
    }
    return {
      ground: "covered",
      draw: (pen) => {
        pen.pieces((it) => inks[it.place] ?? INKS.settled);
        drawLamps(pen);
      },
      annotate: (pen) => ranking.draw(pen, HUES.white),
      pick,
      ...(piece && place ? showFace(piece, place) : lamp && showLamp(lamp)),
    };
  }

  return {
    panel: [
      html("h2", {}, "Light"),
      note(
        `The lightmaps, with every style on. Blue is darker than ${dark}; 128 shows a texture as it is.`,
      ),
      ...legend(lightGradient(dark), ["0", "128", "255"]),
      figures,
      html("div", { class: "choices" }, ...views),
      ranking.element,
      html("h3", {}, "What reaches what"),
      report,
      others,
      reaching.element,
    ],
    update,
  };
}

/**
 * The dark part of each floor, the largest first.
 * @param {Desk} desk
 * @param {Lighting} lighting
 */
function shadowsOf(desk, { faces }) {
  const shadows = desk.level.pieces.flatMap((piece) => {
    const { area = 0, shadow } = faces[piece.place] ?? {};
    if (!shadow) return [];
    const [share, place] = shadow;
    return {
      area: area * share,
      bounds: piece.bounds,
      text: `${capitalised(sourceOf(desk.level, piece).join(" "))}, ${percent(share)} dark`,
      place,
      subject: shadow,
      choice: () => pieceChoice(desk, piece, place),
    };
  });
  return shadows.sort((a, b) => b.area - a.area);
}

/**
 * The lights that reach a piece, the strongest first.
 * @param {Lighting} lighting
 * @param {Piece} piece
 */
function reachOf({ faces, lamps }, { place }) {
  const pairs = faces[place]?.reach ?? [];
  return Array.from({ length: pairs.length / 2 }, (_, at) => ({
    lamp: lamps[pairs[2 * at]],
    peak: pairs[2 * at + 1],
  }));
}

/** @type {(lamp: Lamp) => string} */
const nameOfLamp = ({ entity, kind }) => `Entity ${entity} (${entity ? kind : "sun and sky"})`;

/**
 * Such as "ceiling at 128".
 * @param {Level} level
 * @param {Piece} piece
 */
function roleOf(level, { line, plane, bounds }) {
  const role = line ? "wall from" : plane.normal[2] > 0 ? "floor at" : "ceiling at";
  return `${role} ${rounded(level, bounds.min[2])}`;
}
