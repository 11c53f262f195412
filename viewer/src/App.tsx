import type { ComponentChildren, JSX } from "preact";
import { useEffect, useErrorBoundary } from "preact/hooks";
import { useExperiments } from "./core/experiments";
import { words } from "./core/format";
import { FrameContext, loadObjects, useFrame } from "./core/frame";
import { useKeys, useWork } from "./core/hooks";
import { preference } from "./core/preferences";
import { ask } from "./core/queries";
import { go, text } from "./core/route";
import { capture, captureIndex, frame, session } from "./core/session";
import { EventTree } from "./events/EventTree";
import { Tree } from "./events/tree";
import { FilmStrip, hasFilm, showsFilm } from "./frames/FilmStrip";
import { Banners, Header } from "./Header";
import { MemoryView } from "./memory/MemoryView";
import { VIEWS } from "./views";
import { Await, Problem } from "./widgets/Await";
import { Splitter } from "./widgets/controls";

const treeWidth = preference("treeWidth", innerWidth > 1500 ? 380 : 300);

export function App(): JSX.Element {
  const { name, is_vma_recording: isRecording } = capture.value;
  useEffect(() => void (document.title = `${name} · frame ${frame.value} · vkreel`));
  return (
    <>
      <Header />
      {showsFilm.value && hasFilm() && <FilmStrip key={captureIndex.value} />}
      <Banners />
      {isRecording ? <MemoryView /> : <Frame key={`${captureIndex.value} ${frame.value}`} />}
    </>
  );
}

function Frame(): JSX.Element {
  const loading = useWork("", async (signal) => {
    const [table, objects] = await Promise.all([ask("get_action_table", {}, {}, signal), loadObjects(signal)]);
    return { tree: new Tree(table), objects };
  });
  return (
    <Await pending={loading} doing={`Reading frame ${frame.value}`}>
      {(loaded) => (
        <FrameContext.Provider value={loaded}>
          <main class="panes">
            <nav class="pane panel" aria-label="Events" style={{ flex: `0 0 ${treeWidth.value}px` }}>
              <EventTree />
            </nav>
            <Splitter width={treeWidth} direction={1} />
            <Views />
          </main>
        </FrameContext.Provider>
      )}
    </Await>
  );
}

function Views(): JSX.Element {
  const { tree, objects, event } = useFrame();
  const current =
    text("view") ?? (session().captures.length > 1 ? "compare" : objects.textures.size ? "texture" : "pipeline");
  const View = VIEWS.find(([name]) => name === current)?.[1];
  useExperiments();
  useKeys(Object.fromEntries(VIEWS.slice(0, 10).map(([view], index) => [(index + 1) % 10, () => go({ view })])));
  return (
    <div class="pane">
      <div class="tabs" role="tablist">
        {VIEWS.map(([view]) => (
          <button role="tab" aria-selected={view === current} onClick={() => go({ view })}>
            {words(view)}
          </button>
        ))}
        <span class="whereabouts" title={tree.pathOf(tree.nodeOf(event))}>
          Event <b>{event}</b>
        </span>
      </div>
      <Contained key={current}>{View ? <View /> : <Problem error={`There is no view '${current}'.`} />}</Contained>
    </div>
  );
}

/** A fault in one view leaves the rest of the page working. */
function Contained({ children }: { children: ComponentChildren }): JSX.Element {
  const [error, reset] = useErrorBoundary((error) => console.error(error)) as [unknown, () => void];
  if (!error) return <>{children}</>;
  return (
    <div>
      <Problem error={error} />
      <button onClick={reset}>Show the view again</button>
    </div>
  );
}
