import { type ReactNode, useState } from "react";
import { Icon } from "./icon.tsx";

/** Draws its content only while it is open, which keeps a long list quick. */
export function Disclosure(props: {
  summary: ReactNode;
  className?: string;
  startsOpen?: boolean;
  children: ReactNode;
}) {
  const [isOpen, setOpen] = useState(props.startsOpen ?? false);
  return (
    <details className={props.className} open={isOpen} onToggle={(event) => setOpen(event.currentTarget.open)}>
      <summary className="dbh-summary">
        <Icon name="chevron" size={14} />
        {props.summary}
      </summary>
      {isOpen && props.children}
    </details>
  );
}
