// Puts the binary's questions to the user. What is typed goes to the shim and nowhere else.

import { useState } from "react";
import type { Answer, PendingQuestion, Question } from "../../host/page-protocol.ts";
import { post } from "../channel.ts";
import { Button } from "../controls/buttons.tsx";
import { Dialog } from "../controls/dialog.tsx";
import { Choices, Field, Select, TextInput } from "../controls/inputs.tsx";
import { Busy, codeOf, Failure, Notes } from "../controls/notices.tsx";
import { useStore } from "../store.ts";
import { useTask } from "../task.ts";
import { engineNames } from "../words/engines.ts";
import { t, translated } from "../words/translate.ts";
import { pendingQuestions } from "./pending-questions.ts";

export function QuestionDialog() {
  const pending = useStore(pendingQuestions);
  /** The question whose answer is being tried. It stays up, so that a retry takes its place. */
  const [trying, setTrying] = useState<PendingQuestion>();
  const shown = trying ?? pending[0];

  async function answer(asked: PendingQuestion, answer: Answer): Promise<void> {
    const awaitNext = answer.action === "accept" && isFollowedUp(asked.question);
    setTrying(awaitNext ? asked : undefined);
    try {
      const { next } = await post("answer", { id: asked.id, answer, awaitNext });
      // The poll says the same, but may be a moment behind.
      const others = pendingQuestions.get().filter(({ id }) => id !== asked.id && id !== next?.id);
      pendingQuestions.set(next ? [next, ...others] : others);
    } finally {
      setTrying((current) => (current === asked ? undefined : current));
    }
  }
  return shown && <QuestionForm key={shown.id} asked={shown} onAnswer={(given) => answer(shown, given)} />;
}

/** After a yes or an SSH login the call may go on to a long query, which the dialog must not wait for. */
function isFollowedUp({ kind, topic = "" }: Question): boolean {
  return kind !== "confirm" && !topic.startsWith("ssh");
}

function QuestionForm({
  asked: { message, question },
  onAnswer,
}: {
  asked: PendingQuestion;
  onAnswer(answer: Answer): Promise<void>;
}) {
  const { kind, topic, destination, fields = [], choices = [] } = question;
  const [content, setContent] = useState(() => firstValues(question));
  const task = useTask();
  const isConfirmation = kind === "confirm";
  const decline = () => task.start(() => onAnswer({ action: "decline" }));
  const accept = () => task.busy || task.start(() => onAnswer({ action: "accept", content }));
  const bound = (name: string) => ({
    value: content[name] ?? "",
    onChange: (value: string) => setContent({ ...content, [name]: value }),
  });
  const title = translated(`topic.${topic}`);
  const hint = translated(`topic.${topic}.hint`);
  const firstBlank = fields.find(({ value }) => !value);

  const footer = (
    <div className="dbh-buttons">
      <span className="dbh-apart">{task.busy && <Busy>{t("form.testing")}</Busy>}</span>
      <Button data-autofocus={isConfirmation || undefined} onClick={decline}>
        {t(isConfirmation ? "question.decline" : "cancel")}
      </Button>
      <Button look="primary" type="submit">
        {t(isConfirmation ? "question.allow" : "question.continue")}
      </Button>
    </div>
  );
  return (
    <Dialog title={title ?? t("title")} onCancel={decline} onSubmit={accept} footer={footer}>
      {hint && <p>{hint}</p>}
      {(isConfirmation || !title) && (
        <p className="dbh-card dbh-lines" lang="en">
          {message}
        </p>
      )}
      {destination && (
        <p className="dbh-card">
          <small>{t("question.destination")}</small>
          <code>{destination}</code>
        </p>
      )}
      {!task.busy && <Problem {...question} />}
      {fields.map((field) => (
        <Field
          key={field.name}
          label={translated(`field.${field.name}`) ?? field.label}
          hint={field.name === "sshPassphrase" ? field.label : undefined}
        >
          {field.name === "type" ? (
            <Select options={Object.entries(engineNames)} {...bound(field.name)} />
          ) : (
            <TextInput
              secret={field.secret}
              data-autofocus={field === firstBlank || undefined}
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
          {...bound("choice")}
        />
      )}
      {fields.length > 0 && <small>{t("question.private")}</small>}
      <Failure text={task.failure} />
    </Dialog>
  );
}

function firstValues({ fields = [], choices = [] }: Question): Record<string, string> {
  const values = Object.fromEntries(fields.map(({ name, value = "" }) => [name, value]));
  if (values.type !== undefined && !Object.hasOwn(engineNames, values.type)) values.type = "postgres";
  if (choices[0]) values.choice = choices[0].value;
  return values;
}

function Problem({ kind, problem }: Question) {
  if (!problem) return null;
  if (codeOf(problem)) return <Failure text={problem} />;
  if (kind !== "secret") return <Notes notes={[problem]} />;
  return (
    <p className="dbh-warning" role="alert" title={problem}>
      {t("question.refused")}
    </p>
  );
}
