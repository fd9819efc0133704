import './text-comparison.css';

type Side = [title: string, text: string];

/** Two texts side by side, with the lines that only one of them has marked. */
export function TextComparison({ before, after }: { before: Side; after: Side }) {
  return (
    <div className="text-comparison">
      <Lines side={before} other={after} Mark="del" />
      <Lines side={after} other={before} Mark="ins" />
    </div>
  );
}

function Lines({ side: [title, text], other, Mark }: { side: Side; other: Side; Mark: 'del' | 'ins' }) {
  const shared = new Set(other[1].split('\n'));
  return (
    <section aria-label={title}>
      <strong>{title}</strong>
      <pre>
        {text.split('\n').map((line) => (shared.has(line) ? `${line}\n` : <Mark key={line}>{`${line}\n`}</Mark>))}
      </pre>
    </section>
  );
}
