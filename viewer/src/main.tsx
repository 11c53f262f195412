import { render } from "preact";
import { App } from "./App";
import { messageOf } from "./core/http";
import { openSession } from "./core/session";
import "./styles/base.css";
import "./styles/shell.css";
import "./styles/widgets.css";
import "./styles/views.css";

openSession().then(
  () => render(<App />, document.body),
  (error: unknown) => render(<p class="problem">{messageOf(error)}</p>, document.body),
);
