// Answers the editor's questions. It reads programs, and never runs them.
import declarations from "playground:declarations";
import { Answers } from "./answers.js";
import { Project } from "./project.js";
import type { Request } from "./protocol.js";

async function serve(): Promise<void> {
  const response = await fetch(new URL("typescript-lib.json", import.meta.url));
  const builtIns = (await response.json()) as Record<string, string>;
  const answers = new Answers(new Project({ ...builtIns, ...declarations }));

  onmessage = ({ data: { kind, args } }: MessageEvent<Request>) => {
    try {
      postMessage((answers[kind] as (...args: unknown[]) => unknown)(...args));
    } catch (error) {
      // Half-written code can trip the compiler, and the next keystroke may mend it.
      console.warn(error);
      postMessage(undefined);
    }
  };
  postMessage("ready");
}

// The page hears of an error, but not of a rejection.
serve().catch(reportError);
