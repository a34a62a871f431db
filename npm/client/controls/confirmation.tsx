import type { ReactNode } from "react";
import { t } from "../words/translate.ts";
import { Button } from "./buttons.tsx";
import { Dialog } from "./dialog.tsx";

/** Cancel has the focus, so that a second Enter destroys nothing. */
export function Confirmation(props: {
  title: string;
  verb: string;
  wide?: boolean;
  onCancel(): void;
  onConfirm(): void;
  children: ReactNode;
}) {
  const footer = (
    <div className="dbh-buttons">
      <Button data-autofocus onClick={props.onCancel}>
        {t("cancel")}
      </Button>
      <Button look="danger" type="submit">
        {props.verb}
      </Button>
    </div>
  );
  return (
    <Dialog wide={props.wide} title={props.title} onCancel={props.onCancel} onSubmit={props.onConfirm} footer={footer}>
      {props.children}
    </Dialog>
  );
}
