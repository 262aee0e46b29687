import { byId, html } from "../dom.js";
import type { ProfileReport } from "../protocol.js";
import { counted, formatBytes, formatDuration } from "./format.js";

type Operation = ProfileReport["operations"][number];

/** Shows what the device did in a run, the costliest operation first. */
export function showProfile(profile: ProfileReport | undefined): void {
  byId("profile", HTMLElement).hidden = !profile;
  if (!profile) return;
  const { operations, peakBytes, waits, compilations, timed } = profile;
  const total = (of: (operation: Operation) => number) => operations.reduce((sum, operation) => sum + of(operation), 0);
  const cost = ({ milliseconds, bytes }: Operation) => (timed ? milliseconds : bytes);
  const [launches, bytes, max] = [total((o) => o.launches), total((o) => o.bytes), total(cost) || 1];
  const facts = [counted(launches, "kernel"), `${formatBytes(bytes)} moved`, `${formatBytes(peakBytes)} at the peak`];
  if (waits > 0) facts.push(counted(waits, "wait"));
  if (compilations > 0) facts.push(counted(compilations, "compilation"));
  byId("profile-summary", HTMLElement).textContent = facts.join(" · ");

  const row = (operation: Operation) => {
    const { name, calls, launches, bytes, milliseconds } = operation;
    const share = html("progress", { max: 1, value: Math.min(Math.max(cost(operation) / max, 0), 1) || 0, ariaLabel: "Share" });
    const cells = [String(calls), String(launches), formatBytes(bytes), timed ? formatDuration(milliseconds) : "–", share];
    return html("tr", {}, html("th", { scope: "row" }, name), ...cells.map((cell) => html("td", {}, cell)));
  };
  byId("profile-rows", HTMLElement).replaceChildren(...operations.toSorted((a, b) => cost(b) - cost(a)).map(row));
}
