// What part of the layout is in sight.
import type { ReactFlowInstance, Viewport } from "@xyflow/react";
import { create } from "zustand";
import type { CardNode } from "./CardView";
import type { Box, Layout } from "./layout";

export const LEAST_ZOOM = 0.2;
const MARGIN = 28;

/** The canvas keeps these up to date, so that commands can move the view. */
export const camera: { flow?: ReactFlowInstance<CardNode>; layout?: Layout; width: number; height: number } = {
  width: 0,
  height: 0,
};

/** A little more than is in sight, in coarse steps, so that a small move draws nothing anew. */
export const useSight = create<Box>(() => ({ x: 0, y: 0, width: 0, height: 0 }));

export function noteViewport({ x, y, zoom }: Viewport): void {
  const step = 256;
  const down = (value: number): number => Math.floor(value / zoom / step - 1) * step;
  const up = (value: number): number => Math.ceil(value / zoom / step + 3) * step;
  const sight = { x: down(-x), y: down(-y), width: up(camera.width), height: up(camera.height) };
  if (JSON.stringify(sight) !== JSON.stringify(useSight.getState())) useSight.setState(sight);
}

function moveTo(viewport: Viewport): void {
  noteViewport(viewport);
  void camera.flow?.setViewport(viewport);
}

/** Shows it all, or if that would take less than `least`, its first card. */
export function fit(least: number): void {
  const { layout, width, height } = camera;
  if (!layout || width === 0) return;
  const whole = Math.min(1, (width - 2 * MARGIN) / layout.width, (height - 2 * MARGIN) / layout.height);
  const zoom = whole >= least ? whole : Math.max(least, Math.min(0.85, (width - 2 * MARGIN) / layout.width));
  const spare = height - layout.height * zoom;
  const first = layout.cards[0];
  const atFirst = Math.max(spare - MARGIN, Math.min(MARGIN, height / 2 - (first.y + first.height / 2) * zoom));
  moveTo({ zoom, x: Math.max(MARGIN, (width - layout.width * zoom) / 2), y: spare > 0 ? spare / 2 : atFirst });
}

/** Moves as little as it takes to show the box. */
export function reveal(box: Box): void {
  const now = camera.flow?.getViewport();
  if (!now) return;
  const { zoom } = now;
  const shift = (offset: number, start: number, size: number, room: number): number =>
    Math.max(MARGIN - start * zoom, Math.min(offset, room - MARGIN - (start + size) * zoom));
  const [x, y] = [shift(now.x, box.x, box.width, camera.width), shift(now.y, box.y, box.height, camera.height)];
  if (x !== now.x || y !== now.y) moveTo({ x, y, zoom });
}

/** Keeps a card where it is on the screen while the layout changes around it. */
export function hold(before: Box, after: Box): void {
  const now = camera.flow?.getViewport();
  if (now) moveTo({ ...now, x: now.x + (before.x - after.x) * now.zoom, y: now.y + (before.y - after.y) * now.zoom });
}
