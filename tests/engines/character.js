// Footing's default body, as every controller is set up. Metres, seconds and radians.
export const RADIUS = 0.4;
export const HEIGHT = 1.8;
export const STEP = 0.4;
export const SPEED = 5;
export const JUMP_SPEED = 5;
export const GRAVITY = 9.81;
export const SLOPE_LIMIT = Math.PI / 4;

export const FRAME = 1 / 60;
export const FRAMES_PER_TICK = 3;
export const TICK_MS = 50;
