import { CircleAlert, TriangleAlert } from "lucide-react";
import type { ReactNode } from "react";
import { shownDocument } from "../files/documents";
import { showPlace } from "../files/navigation";
import type { Problem } from "../protocol";
import { showPanel } from "../shell/panels";
import { attempt, useEditor } from "../store";

async function goTo({ path, from }: Problem): Promise<void> {
  await showPlace(path, from);
  await showPanel("right", "text");
  const view = shownDocument()?.view;
  view?.focus();
  view?.dispatch({ selection: { anchor: Math.min(from, view.state.doc.length) }, scrollIntoView: true });
}

/** With its quick fixes. */
export function ProblemLine({ problem, withPlace }: { problem: Problem; withPlace?: boolean }): ReactNode {
  const path = useEditor((now) => now.path);
  const Icon = problem.isError ? CircleAlert : TriangleAlert;
  const apply = (changes: Problem["fixes"][number]["changes"]): void => {
    const open = shownDocument();
    if (open?.problems.includes(problem) && (open.isDrawn || open.isBroken)) open.view.dispatch({ changes });
  };
  return (
    <div className={`problem ${problem.isError ? "error" : "warning"}`}>
      <Icon size={13} />
      <div>
        {withPlace && (
          <button className="link" onClick={() => attempt(goTo(problem))}>
            {problem.path === path ? "Line " : `${problem.path}:`}
            {problem.line}
          </button>
        )}{" "}
        {problem.message}
        {problem.fix && <span className="faint"> – {problem.fix}</span>}{" "}
        {problem.fixes.slice(0, 3).map(({ title, changes }) => (
          <button key={title} className="link" onClick={() => apply(changes)}>
            {title}
          </button>
        ))}
      </div>
    </div>
  );
}

export function Problems(): ReactNode {
  const problems = useEditor((now) => now.problems);
  return (
    problems.length > 0 && (
      <div className="problems" aria-label="Problems">
        {problems.slice(0, 50).map((problem, i) => (
          <ProblemLine key={i} problem={problem} withPlace />
        ))}
      </div>
    )
  );
}
