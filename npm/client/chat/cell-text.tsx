import { useState } from "react";
import { Button } from "../controls/buttons.tsx";
import { t } from "./words.ts";

const [longText, manyLines] = [160, 4];

/** A value from the database. It wraps, and a long one shows its first lines until it is opened. */
export function CellText({ text }: { text: string | null }) {
  if (text === null) return <i className="dbh-null">NULL</i>;
  return text.length > longText || text.split("\n").length > manyLines ? <LongText text={text} /> : text;
}

function LongText({ text }: { text: string }) {
  const [isOpen, setOpen] = useState(false);
  return (
    <>
      <span className="dbh-long" data-open={isOpen}>
        {text}
      </span>
      <Button look="link" aria-expanded={isOpen} onClick={() => setOpen(!isOpen)}>
        {t(isOpen ? "less" : "more")}
      </Button>
    </>
  );
}
