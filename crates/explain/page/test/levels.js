// The pages that the tests share.

/** A room from 0 to 12 around a pillar from 4 to 8, split on its walls in turn. */
export const COLUMN = "column.html";

/** An L, 128 wide, whose arms run 768 east and north from the origin. */
export const CORRIDOR = "corridor.bsp.html";
export const [EAST_ARM, NORTH_ARM] = [
  [700, 64],
  [64, 700],
];

/**
 * Two lit rooms that reach 256 each way. The upper has its floor at 288, pillars and entity 5's
 * light. The lower has its floor at -256, and entities 3 and 4 light only its west half.
 */
export const STOREYS = "storeys.html";

/** The share of Height that leaves out the upper room. */
export const LOWER_STOREY = 0.4;
