/** The top of the page: what is open, what is going on, and what the user should know. */

import type { JSX } from "preact";
import { useEffect, useRef, useState } from "preact/hooks";
import { experiments, undo } from "./core/experiments";
import { useKeys } from "./core/hooks";
import { messageOf, request } from "./core/http";
import { isDark } from "./core/preferences";
import { alarm, cancelGpuWork, diffLane, gpuLane, limitations, modelLane } from "./core/queries";
import { go } from "./core/route";
import { capture, captureIndex, session } from "./core/session";
import { hasFilm, showsFilm } from "./frames/FilmStrip";
import { FramePicker } from "./frames/FramePicker";
import { Table } from "./widgets/Card";
import { IconButton, Segments } from "./widgets/controls";
import { Icon } from "./widgets/Icon";
import { Link } from "./widgets/links";

const SHORTCUTS = [
  ["↑ ↓ PgUp PgDn Home End", "Move among the events"],
  ["← →", "Fold, unfold"],
  ["/", "Find events; Enter goes to the next"],
  ["[ ]", "Previous, next frame"],
  ["1 … 9 0", "Choose a view"],
  ["X", "Switch the draw or group off, or on"],
  ["T", "Measure GPU times"],
  ["F", "Fit the picture"],
  ["R G B A", "Show one channel, or all again"],
  ["O", "Next overlay"],
  ["N P", "Next, previous line of a shader's run"],
  ["Ctrl+Enter", "Apply a shader edit"],
];

const POLL_MILLISECONDS = 300;

export function Header(): JSX.Element {
  const { name, info, is_vma_recording: isRecording } = capture.value;
  const help = useRef<HTMLDialogElement>(null);
  const names = session().captures.map((it, index) => [index, `${"AB".charAt(index)}: ${it.name}`] as const);
  const about = isRecording ? ["VMA recording"] : [info.title ?? info.program.split("/").at(-1), info.device];
  useKeys({ "?": () => help.current?.showModal() });
  return (
    <header class="top">
      <span class="brand">vkreel</span>
      {names.length > 1 ? (
        <Segments label="Capture" value={captureIndex.value} options={names} onChange={(capture) => go({ capture })} />
      ) : (
        <b>{name}</b>
      )}
      <FramePicker />
      <span class="faint grows">{about.filter(Boolean).join(" · ")}</span>
      <Progress />
      {hasFilm() && (
        <IconButton
          icon="film"
          label="Film strip"
          pressed={showsFilm.value}
          onClick={() => (showsFilm.value = !showsFilm.value)}
        />
      )}
      <IconButton icon="theme" label="Light or dark" onClick={() => (isDark.value = !isDark.value)} />
      <IconButton icon="help" label="Keyboard shortcuts (?)" onClick={() => help.current?.showModal()} />
      <dialog ref={help} onClick={(event) => event.currentTarget.close()}>
        <Table titles={["Keys", "Do"]} rows={SHORTCUTS.map(([keys, effect]) => [<kbd>{keys}</kbd>, effect])} />
      </dialog>
    </header>
  );
}

function Progress(): JSX.Element | null {
  const [usesGpu, usesModel] = [gpuLane.running.value + diffLane.running.value > 0, modelLane.running.value > 0];
  const [activity, setActivity] = useState<string | null>(null);
  useEffect(() => {
    let isCurrent = true;
    // A query that fails for want of the server says so itself.
    const poll = (): void =>
      void request<{ activity: string | null }>("activity").then(
        (now) => {
          if (isCurrent) setActivity(now.activity);
        },
        () => {},
      );
    const timer = usesGpu ? setInterval(poll, POLL_MILLISECONDS) : undefined;
    return () => {
      isCurrent = false;
      clearInterval(timer);
      setActivity(null);
    };
  }, [usesGpu]);
  if (!usesGpu && !usesModel) return null;
  return (
    <span class="progress waiting" role="progressbar">
      {usesGpu ? messageOf(activity ?? "Replaying") : "Reading"}…
      {usesGpu && <button onClick={cancelGpuWork}>Cancel</button>}
    </span>
  );
}

export function Banners(): JSX.Element {
  const { damage, limitations: recorded } = capture.value.info;
  const caveats = [...new Set([damage ?? [], recorded, limitations.value].flat())];
  const failure = alarm.value;
  return (
    <>
      {failure && (
        <div class="banner bad" role="alert">
          <Icon name="warning" />
          <span class="grows">
            {messageOf(failure)}
            {failure.kind === "crashed" && ". Events and state still work, and the next picture starts a new replay. "}
            {failure.eventId !== null && <Link to={{ event: failure.eventId }}>Go to event {failure.eventId}</Link>}
          </span>
          <IconButton icon="close" label="Dismiss" onClick={() => (alarm.value = null)} />
        </div>
      )}
      {caveats.length > 0 && (
        <details class="banner caution">
          <summary>
            What is shown may differ from the program's run: {caveats[0]}
            {caveats.length > 1 && ` (and ${caveats.length - 1} more)`}
          </summary>
          {caveats.map((caveat) => (
            <p>{messageOf(caveat)}</p>
          ))}
        </details>
      )}
      {experiments.value.length > 0 && (
        <div class="banner edits" aria-label="Edits">
          <b>Edited replay</b>
          {experiments.value.map(({ experiment_id: id, description }) => (
            <span class="chip" key={id}>
              {messageOf(description)}
              <IconButton icon="close" label="Undo" onClick={() => undo([id])} />
            </span>
          ))}
          <span class="grows" />
          <button onClick={() => undo()}>Undo all</button>
        </div>
      )}
    </>
  );
}
