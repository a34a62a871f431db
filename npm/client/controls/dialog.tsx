import { type FormEvent, type ReactNode, useId, useLayoutEffect, useRef } from "react";

interface DialogProps {
  title: string;
  wide?: boolean;
  onCancel(): void;
  onSubmit?(): void;
  /** Stays in sight while the content scrolls. */
  footer: ReactNode;
  children: ReactNode;
}

/** The browser's own modal dialog, which lies above all of DSH's and holds the focus. */
export function Dialog({ title, wide, onCancel, onSubmit, footer, children }: DialogProps) {
  const element = useRef<HTMLDialogElement>(null);
  const titleId = useId();

  useLayoutEffect(() => {
    const dialog = element.current;
    // DSH would close its Settings, or stop the turn, on the Escape that is meant for this dialog.
    const keepEscape = (event: KeyboardEvent) => event.key === "Escape" && event.stopPropagation();
    window.addEventListener("keydown", keepEscape, true);
    dialog?.showModal();
    dialog?.querySelector<HTMLElement>("[data-autofocus]")?.focus();
    return () => {
      window.removeEventListener("keydown", keepEscape, true);
      // Closing it before it is removed gives the focus back.
      dialog?.close();
    };
  }, []);

  function only(handle?: () => void) {
    return (event: FormEvent) => {
      event.preventDefault();
      event.stopPropagation();
      handle?.();
    };
  }

  return (
    <dialog
      ref={element}
      className="dbh dbh-dialog"
      data-wide={wide}
      aria-labelledby={titleId}
      onCancel={only(onCancel)}
    >
      <form onSubmit={only(onSubmit)}>
        <h2 id={titleId}>{title}</h2>
        <div className="dbh-dialog-body">{children}</div>
        <footer>{footer}</footer>
      </form>
    </dialog>
  );
}
