// One question of the binary, as a dialog.

import { useState } from "react";
import type { PendingQuestion, Question } from "../../host/page-protocol.ts";
import { Button } from "../controls/buttons.tsx";
import { Dialog } from "../controls/dialog.tsx";
import { Choices, Field, TextInput } from "../controls/inputs.tsx";
import { Busy, FailureCard } from "../controls/notices.tsx";
import { ConnectionString } from "../page/connection-string.tsx";
import { EngineSelect } from "../page/engine-select.tsx";
import { useTask } from "../task.ts";
import { say, t, translated } from "../words/translate.ts";
import { QuestionSubject } from "./question-subject.tsx";

/** By field name. */
export type Content = Record<string, string>;

interface FormProps {
  asked: PendingQuestion;
  /** What the user typed earlier, to start with. */
  kept: Content;
  onAccept(content: Content): Promise<void>;
  onCancel(): void;
}

export function titleOf({ topic }: Question): string {
  return translated(`topic.${topic}`) ?? t("title");
}

export function QuestionForm({ asked, kept, onAccept, onCancel }: FormProps) {
  const { question } = asked;
  const message = say(asked.message);
  const { kind, topic, destination, failure, remark, fields = [], choices = [], engines = [] } = question;
  const [first] = useState(() => firstValues(question, kept));
  const [content, setContent] = useState(first);
  const task = useTask();
  const isConfirmation = kind === "confirm";
  const accept = () => task.busy || task.start(() => onAccept(content));
  const bound = (name: string) => ({
    value: content[name] ?? "",
    onChange: (value: string) => setContent({ ...content, [name]: value }),
  });
  const hint = translated(`topic.${topic}.hint`);
  // The binary lists first what the user will type first. On the screen the account stays above the password.
  const focused = fields.find(({ name }) => !first[name]) ?? fields.find(({ name }) => name !== "type");
  const inOrder = [...fields.filter(({ secret }) => !secret), ...fields.filter(({ secret }) => secret)];
  const mayKeepAccount = kind === "secret" && fields[0]?.name === "password";

  const footer = (
    <div className="dbh-buttons">
      <span className="dbh-apart">{task.busy && <Busy>{t("form.testing")}</Busy>}</span>
      <Button data-autofocus={isConfirmation || undefined} onClick={onCancel}>
        {t(isConfirmation && !task.busy ? "question.decline" : "cancel")}
      </Button>
      <Button look="primary" type="submit">
        {t(isConfirmation ? "question.allow" : "question.continue")}
      </Button>
    </div>
  );
  return (
    <Dialog title={titleOf(question)} locked={task.busy} onCancel={onCancel} onSubmit={accept} footer={footer}>
      <QuestionSubject {...asked} />
      {hint && <p>{hint}</p>}
      {(isConfirmation || !translated(`topic.${topic}`)) && <p className="dbh-card dbh-lines">{message}</p>}
      {destination && (
        <p className="dbh-card">
          <small>{t("question.destination")}</small>
          <code>{destination}</code>
        </p>
      )}
      {!task.busy && <FailureCard failure={failure} />}
      {remark && !task.busy && (
        <p className="dbh-lines dbh-warning" role="alert">
          {say(remark)}
        </p>
      )}
      {inOrder.map((field) => (
        <Field
          key={field.name}
          label={translated(`field.${field.name}`) ?? field.label}
          hint={field.name === "sshPassphrase" ? message : undefined}
        >
          {field.name === "type" ? (
            <EngineSelect engines={engines} {...bound(field.name)} />
          ) : field.name === "url" ? (
            <ConnectionString place={{ sessionId: asked.sessionId }} data-autofocus {...bound(field.name)} />
          ) : (
            <TextInput
              secret={field.secret}
              placeholder={
                field.name === "user" && mayKeepAccount ? (field.value ?? t("question.sameAccount")) : undefined
              }
              data-autofocus={field === focused || undefined}
              {...bound(field.name)}
            />
          )}
        </Field>
      ))}
      {choices.length > 0 && (
        <Choices
          look="rows"
          label={message}
          options={choices.map(({ value, label }) => [value, translated(`${topic}.${value}`) ?? label])}
          autofocus
          {...bound("choice")}
        />
      )}
      {fields.length > 0 && <small>{t("question.private")}</small>}
      <FailureCard failure={task.failure} />
    </Dialog>
  );
}

function firstValues({ fields = [], choices = [] }: Question, kept: Content): Content {
  const values = Object.fromEntries(fields.map(({ name, value = "" }) => [name, kept[name] ?? value]));
  if (choices[0]) values.choice = kept.choice ?? choices[0].value;
  return values;
}
