// What part of the layout is in sight.
import type { ReactFlowInstance, Viewport } from "@xyflow/react";
import { create } from "zustand";
import type { CardNode } from "./CardView";
import type { Box, Layout, Point } from "./geometry";

export const LEAST_ZOOM = 0.2;
/** Below this, a card cannot be read. */
export const READABLE_ZOOM = 0.72;
const MARGIN = 12;

/** The canvas keeps these up to date, so that commands can move the view. */
export const camera: {
  flow?: ReactFlowInstance<CardNode>;
  layout?: Layout;
  width: number;
  height: number;
  /** The user has moved it since it was fitted. */
  isMoved: boolean;
} = { width: 0, height: 0, isMoved: false };

/** `sight` is a little more than `window`, in coarse steps, so that a small move draws nothing anew. */
export const useSight = create<{ window: Box; sight: Box }>(() => {
  const none = { x: 0, y: 0, width: 0, height: 0 };
  return { window: none, sight: none };
});

export function noteViewport({ x, y, zoom }: Viewport): void {
  const step = 256;
  const down = (value: number): number => Math.floor(value / zoom / step - 1) * step;
  const up = (value: number): number => Math.ceil(value / zoom / step + 3) * step;
  const sight = { x: down(-x), y: down(-y), width: up(camera.width), height: up(camera.height) };
  const before = useSight.getState().sight;
  useSight.setState({
    window: { x: -x / zoom, y: -y / zoom, width: camera.width / zoom, height: camera.height / zoom },
    sight: JSON.stringify(sight) === JSON.stringify(before) ? before : sight,
  });
}

function moveTo(viewport: Viewport): void {
  noteViewport(viewport);
  void camera.flow?.setViewport(viewport);
}

const zoomForAll = ({ layout, width, height } = camera): number =>
  layout ? Math.min(1, (width - 2 * MARGIN) / layout.width, (height - 2 * MARGIN) / layout.height) : 1;

/** Shows it all, or if that would take less than `least`, as much of its top as that allows. */
export function fit(least: number): void {
  camera.isMoved = false;
  if (camera.width > 0) moveTo({ zoom: Math.max(least, zoomForAll()), x: MARGIN, y: MARGIN });
}

/** For a layout that has grown. It never zooms in, as the picture would then pulse with each change of state. */
export function keepAllInSight(): boolean {
  const zoom = camera.flow?.getZoom() ?? 1;
  if (camera.isMoved || zoomForAll() < READABLE_ZOOM) return false;
  moveTo({ zoom: Math.min(zoom, zoomForAll()), x: MARGIN, y: MARGIN });
  return true;
}

/** Moves as little as it takes to show the box. */
export function reveal(box: Box): void {
  const now = camera.flow?.getViewport();
  if (!now) return;
  const { zoom } = now;
  const shift = (offset: number, start: number, size: number, room: number): number =>
    Math.max(MARGIN - start * zoom, Math.min(offset, room - MARGIN - (start + size) * zoom));
  const [x, y] = [shift(now.x, box.x, box.width, camera.width), shift(now.y, box.y, box.height, camera.height)];
  if (Math.abs(x - now.x) + Math.abs(y - now.y) > 1) moveTo({ x, y, zoom });
}

export function centreOn({ x, y }: Point): void {
  const zoom = camera.flow?.getZoom() ?? 1;
  camera.isMoved = true;
  moveTo({ zoom, x: camera.width / 2 - x * zoom, y: camera.height / 2 - y * zoom });
}

export function zoomBy(factor: number): void {
  camera.isMoved = true;
  void camera.flow?.zoomTo(camera.flow.getZoom() * factor);
}

/** Keeps a card where it is on the screen while the layout changes around it. */
export function hold(before: Box, after: Box): void {
  const now = camera.flow?.getViewport();
  if (now) moveTo({ ...now, x: now.x + (before.x - after.x) * now.zoom, y: now.y + (before.y - after.y) * now.zoom });
}
