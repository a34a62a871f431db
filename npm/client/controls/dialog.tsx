import { type FormEvent, type ReactNode, useId, useLayoutEffect, useRef } from "react";

interface DialogProps {
  title: string;
  wide?: boolean;
  /** While what the fields hold is being applied, they cannot change. */
  locked?: boolean;
  onCancel(): void;
  onSubmit?(): void;
  /** Stays in sight while the content scrolls. */
  footer: ReactNode;
  children: ReactNode;
}

/** The browser's own modal dialog, which lies above all of DSH's and holds the focus. */
export function Dialog({ title, wide, locked = false, onCancel, onSubmit, footer, children }: DialogProps) {
  const element = useRef<HTMLDialogElement>(null);
  const titleId = useId();

  useLayoutEffect(() => {
    const dialog = element.current;
    // DSH would close its Settings, or stop the turn, on the Escape that is meant for this dialog.
    const keepEscape = (event: KeyboardEvent) => event.key === "Escape" && event.stopPropagation();
    window.addEventListener("keydown", keepEscape, true);
    const opener = document.activeElement;
    dialog?.showModal();
    dialog?.querySelector<HTMLElement>("[data-autofocus]")?.focus();
    return () => {
      window.removeEventListener("keydown", keepEscape, true);
      dialog?.close();
      // Closing gives the focus back, but Chromium leaves a text field without its caret, and so deaf to keys.
      if (opener instanceof HTMLElement) {
        opener.blur();
        opener.focus();
      }
    };
  }, []);

  // A field that is disabled loses the focus, and the user expects to go on typing there.
  const lastFocused = useRef<HTMLElement>();
  useLayoutEffect(() => {
    if (!locked) lastFocused.current?.focus();
  }, [locked]);

  // A browser closes a dialog on a second Escape whatever its owner says, which may be waiting for a write to end.
  function reopen(): void {
    const focused = lastFocused.current;
    if (element.current?.open === false) element.current.showModal();
    focused?.focus();
  }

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
      onClose={only(reopen)}
      onFocus={({ target }) => {
        if (target !== element.current) lastFocused.current = target;
      }}
    >
      <form onSubmit={only(onSubmit)}>
        <h2 id={titleId}>{title}</h2>
        <div className="dbh-dialog-body">
          <fieldset className="dbh-lock" disabled={locked}>
            {children}
          </fieldset>
        </div>
        <footer>{footer}</footer>
      </form>
    </dialog>
  );
}
