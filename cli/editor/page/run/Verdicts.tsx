import { Check, X } from "lucide-react";
import type { ReactNode } from "react";
import { follow } from "../files/navigation";
import { attempt } from "../store";
import { useTests } from "./testing";
import { tryScenario } from "./trying";

export function Verdicts(): ReactNode {
  const results = useTests((now) => now.results);
  if (!results) return <p className="empty">Playing the scenarios…</p>;
  const { verdicts, coverage } = results;
  if (verdicts.length === 0)
    return <p className="empty">No scenario plays this file yet. Run it under Try, and keep the run.</p>;
  const failed = verdicts.filter(({ failure }) => failure).length;
  return (
    <>
      <div className="transport" role="status">
        <b className={failed > 0 ? "failure" : "success"}>
          {verdicts.length - failed} passed, {failed} failed
        </b>
        <span className="faint">
          {coverage.filter(({ count }) => count > 0).length} of {coverage.length} branches, transitions and handlers
          reached
        </span>
      </div>
      <section className="verdicts" aria-label="Scenarios">
        {verdicts.map((verdict) => (
          <div key={verdict.path + verdict.address} role="group" aria-label={verdict.name}>
            <div className="input-row">
              {verdict.failure ? <X size={14} className="failure" /> : <Check size={14} className="success" />}
              <span className="name">{verdict.name}</span>
              <button className="link" onClick={() => attempt(follow(verdict, false))}>
                {verdict.path}
              </button>
              <button
                className="quiet"
                disabled={!verdict.rules}
                onClick={() => attempt(tryScenario(verdict, verdict.rules))}
              >
                Step through
              </button>
            </div>
            {verdict.failure + verdict.warnings && <pre>{verdict.failure + verdict.warnings}</pre>}
          </div>
        ))}
        {coverage
          .filter(({ count }) => count === 0)
          .slice(0, 200)
          .map((missed, i) => (
            <div key={i} className="input-row">
              <span className="name faint">Never reached: {missed.what}</span>
              <button className="link" onClick={() => attempt(follow(missed, false))}>
                {missed.path}
              </button>
            </div>
          ))}
      </section>
    </>
  );
}
