// A game's own movement code, on top of an engine's character: what it does on platforms, pads and
// belts, in water and on ladders, and for jumps in the air, crouches and knock-backs.
import { Vector3 } from "three";
import { FRAME, GRAVITY, HEIGHT, JUMP_SPEED, RADIUS, SPEED } from "../character.js";

const SWIM_SPEED = SPEED / 2;
/** How fast water brings a velocity to the one that is steered for, in 1/s. */
const WATER_DRAG = 5;
/** It swims where its feet are this deep, floats at the second depth, and can hop out from the third. */
const SWIM_DEPTH = 1, FLOAT_DEPTH = 1.2, HOP_DEPTH = 1.3;
const CLIMB_SPEED = 2;
const CROUCH_HEIGHT = 1.3;
/** A knock-back with no duration lasts this many seconds, unless it leaves the ground. */
const GROUND_KNOCK = 1;
/** A one-way floor holds feet that are no further than this under its top. */
const ONE_WAY_SLACK = 0.03;

const vector = (xyz) => new Vector3(...(xyz ?? []));
const topOf = (object) => object.position[1] + object.half[1];

export class Player {
  constructor(character, objects, airJumps) {
    Object.assign(this, { character, objects, mostAirJumps: airJumps, crouched: false });
    this.rest();
  }

  rest() {
    Object.assign(this, { velocity: vector(), momentum: vector(), grounded: false, ground: undefined, knock: undefined, airJumps: 0 });
  }

  get height() {
    return this.crouched ? CROUCH_HEIGHT : HEIGHT;
  }

  /** The objects that are not solid, and that hold that point above its feet or come within `reach` of it. */
  volumesAt(height, reach = 0) {
    const [x, y, z] = this.character.feet();
    return this.objects.filter(({ isSolid, position, half }) => !isSolid && [x, y + height, z].every((at, axis) => Math.abs(at - position[axis]) <= half[axis] + (axis === 1 ? 0 : reach)));
  }

  knockBack(velocity, durationMs) {
    this.knock = { across: vector(velocity).setY(0), left: durationMs / 1000 || GROUND_KNOCK, untilLanding: !durationMs };
    this.velocity.y = (this.grounded ? 0 : this.velocity.y) + velocity[1];
    this.grounded &&= velocity[1] === 0;
  }

  /** The head stays where it is, as far as the floor lets it. */
  crouch(crouched) {
    const change = HEIGHT - CROUCH_HEIGHT;
    if (!crouched) this.character.lower(change);
    this.crouched = crouched;
    this.character.resize(this.height, crouched ? change : 0);
  }

  swim({ x, z, jump, dive }, depth) {
    if (jump && depth < HOP_DEPTH && this.velocity.y > -1) {
      this.velocity.y = JUMP_SPEED;
      this.hopping = true;
      return;
    }
    const rise = jump ? 1 : dive ? -1 : Math.min(depth - FLOAT_DEPTH, 0.4);
    this.velocity.lerp(new Vector3(x, rise, z).clampLength(0, 1).multiplyScalar(SWIM_SPEED), WATER_DRAG * FRAME);
  }

  walk({ x, z, jump }) {
    const pad = [this.grounded && this.ground, ...this.volumesAt(0, RADIUS)].find((object) => object?.properties?.launch);
    if (this.grounded) this.velocity.y = jump ? JUMP_SPEED : 0;
    else if (jump && !this.jumpHeld && this.airJumps < this.mostAirJumps) [this.velocity.y, this.airJumps] = [JUMP_SPEED, this.airJumps + 1];
    if (pad) {
      this.velocity.y = pad.properties.launch[1];
      this.momentum = vector(pad.properties.launch).setY(0);
      this.launched = true;
    }
    this.velocity.set(x * SPEED, this.velocity.y - GRAVITY * FRAME, z * SPEED);
  }

  steer(keys) {
    const water = this.volumesAt(SWIM_DEPTH).find(({ properties }) => properties.medium === "water");
    this.hopping &&= this.velocity.y > 0;
    this.swimming = water !== undefined && !this.hopping;
    this.climbing = !keys.dive && this.volumesAt(0, RADIUS + 0.05).some(({ properties }) => properties.medium === "ladder");
    if (this.swimming) this.swim(keys, topOf(water) - this.character.feet()[1]);
    else if (this.climbing) this.velocity.set(keys.x, keys.x === 0 ? -1 : 1, keys.z).multiplyScalar(CLIMB_SPEED);
    else this.walk(keys);
    this.jumpHeld = keys.jump;
  }

  /** One frame. */
  move(keys) {
    this.steer(keys);
    const rides = this.grounded, belt = vector(rides ? this.ground?.properties.flow : undefined);
    const carried = rides ? vector(this.character.groundVelocity()).add(belt) : vector();
    const flow = this.volumesAt(this.height / 2).reduce((sum, { properties }) => sum.add(vector(properties.flow)), belt);
    const velocity = this.velocity.clone().add(this.momentum).add(flow).add(this.knock?.across ?? vector());
    const feet = this.character.feet()[1];
    const passed = this.objects.filter((object) => object.properties.one_way && feet < topOf(object) - ONE_WAY_SLACK);
    const { grounded, ground } = this.character.move(velocity, rides, passed);
    this.flowing = flow.length() > 0;
    this.settle(grounded && this.velocity.y <= 0 && !this.swimming, ground, carried);
  }

  /** One who leaves what carried it keeps that velocity until it lands. */
  settle(grounded, ground, carried) {
    const { knock } = this;
    if (knock) {
      knock.flown ||= !grounded;
      knock.left -= knock.untilLanding && knock.flown ? 0 : FRAME;
      if (knock.left <= 0 || (knock.untilLanding && knock.flown && grounded)) this.knock = undefined;
    }
    if (grounded) Object.assign(this, { momentum: vector(), airJumps: 0, launched: false });
    else {
      this.velocity.y += carried.y;
      this.momentum.add(carried.setY(0));
    }
    Object.assign(this, { grounded, ground: grounded ? ground : undefined });
  }
}
