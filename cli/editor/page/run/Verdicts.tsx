import { Check, X } from "lucide-react";
import type { ReactNode } from "react";
import { follow } from "../files/navigation";
import { attempt, useEditor } from "../store";
import { useTests } from "./testing";
import { tryScenario } from "./trying";

export function Verdicts(): ReactNode {
  const { results, failure } = useTests();
  const hasUnsaved = useEditor((now) => now.unsaved.length > 0);
  if (!results) return <p className={failure ? "error" : "faint"}>{failure ?? "Playing the scenarios…"}</p>;
  const { verdicts, coverage } = results;
  if (verdicts.length === 0)
    return <p className="faint">No scenario plays this file yet. Run it under Try, and keep the run.</p>;
  const failed = verdicts.filter((verdict) => verdict.failure);
  return (
    <section className="verdicts" aria-label="Scenarios">
      <p role="status">
        <b className={failed.length > 0 ? "failure" : "success"}>
          {verdicts.length - failed.length} passed, {failed.length} failed
        </b>
        {hasUnsaved && ", with your unsaved changes"}
      </p>
      {[...failed, ...verdicts.filter((verdict) => !verdict.failure)].map((verdict) => (
        <div key={verdict.path + verdict.address} className="verdict" role="group" aria-label={verdict.name}>
          {verdict.failure ? <X size={14} className="failure" /> : <Check size={14} className="success" />}
          <div>
            <p>{verdict.name}</p>
            {verdict.failure + verdict.warnings && <pre>{verdict.failure + verdict.warnings}</pre>}
            <button className="link" disabled={!verdict.rules} onClick={() => attempt(tryScenario(verdict))}>
              {verdict.failedAt ? "Open at the failure" : "Step through"}
            </button>
            <button className="link faint" title={verdict.path} onClick={() => attempt(follow(verdict, false))}>
              {verdict.path.replace(/.*\//, "")}
            </button>
          </div>
        </div>
      ))}
      <h3>
        {coverage.filter(({ count }) => count > 0).length} of {coverage.length} branches, transitions and handlers
        reached
      </h3>
      {coverage
        .filter(({ count }) => count === 0)
        .slice(0, 200)
        .map((missed, i) => (
          <button
            key={i}
            className="entry"
            title={`${missed.what}, in ${missed.path}`}
            onClick={() => attempt(follow(missed, false))}
          >
            <span>Never reached:</span> {missed.what}
          </button>
        ))}
    </section>
  );
}
