// What there is to say of finished work, apart from its rows.

import type { Ran, Rowset } from "../../../host/binary-operations.ts";
import { NoticeLine } from "../../chat/rowset-view.tsx";
import { FailureCard } from "../../controls/notices.tsx";

/** `sets` are those whose own notices are wanted. */
export function Remarks({ ended, sets = [] }: { ended: Partial<Ran> | undefined; sets?: Rowset[] }) {
  const { failure, result, notes = [] } = ended ?? {};
  const notices = [...sets.flatMap((set) => set.notices ?? []), ...(result?.notices ?? [])];
  return (
    <div className="dbh-console-remarks">
      <FailureCard failure={failure} />
      {[...notices.map(({ text }) => text), ...notes].map((text, place) => (
        <NoticeLine key={place} text={text} />
      ))}
    </div>
  );
}
