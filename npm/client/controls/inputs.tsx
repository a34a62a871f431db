import { cloneElement, type InputHTMLAttributes, type ReactElement, type SelectHTMLAttributes, useId } from "react";

interface Valued<Value> {
  value: Value;
  onChange(value: Value): void;
}

export type Options<Value extends string> = readonly (readonly [value: Value, label: string])[];

type TextProps = Omit<InputHTMLAttributes<HTMLInputElement>, keyof Valued<string>> &
  Valued<string> & { secret?: boolean };

export function TextInput({ secret, onChange, ...attributes }: TextProps) {
  return (
    <input
      className="dbh-input"
      type={secret ? "password" : "text"}
      // Browsers ignore "off" on a password, and would fill in one that was saved for this origin.
      autoComplete={secret ? "new-password" : "off"}
      autoCapitalize="off"
      spellCheck={false}
      onChange={(event) => onChange(event.target.value)}
      {...attributes}
    />
  );
}

type SelectProps<Value extends string> = Omit<SelectHTMLAttributes<HTMLSelectElement>, keyof Valued<Value>> &
  Valued<Value> & { options: Options<Value> };

export function Select<Value extends string>({ options, onChange, ...attributes }: SelectProps<Value>) {
  return (
    <span className="dbh-select" data-value={attributes.value}>
      <select className="dbh-input" onChange={(event) => onChange(event.target.value as Value)} {...attributes}>
        {options.map(([value, label]) => (
          <option key={value} value={value}>
            {label}
          </option>
        ))}
      </select>
    </span>
  );
}

export function Switch({ value, onChange, ...attributes }: Valued<boolean> & { id?: string; disabled?: boolean }) {
  return (
    <button
      type="button"
      className="dbh-switch"
      role="switch"
      aria-checked={value}
      onClick={() => onChange(!value)}
      {...attributes}
    />
  );
}

/** Radio buttons, so that the arrow keys move between them. */
export function Choices<Value extends string>(
  props: Valued<Value> & {
    label: string;
    options: Options<Value>;
    look: "tabs" | "segments" | "rows";
    autofocus?: boolean;
  },
) {
  const name = useId();
  return (
    <div className={`dbh-choices dbh-${props.look}`} role="radiogroup" aria-label={props.label}>
      {props.options.map(([value, label]) => (
        <label key={value}>
          <input
            type="radio"
            name={name}
            checked={value === props.value}
            data-autofocus={(props.autofocus && value === props.value) || undefined}
            onChange={() => props.onChange(value)}
          />
          <span>{label}</span>
        </label>
      ))}
    </div>
  );
}

/** Labels one control. A `line` has the control beside its label, and the others under it. */
export function Field(props: {
  label: string;
  hint?: string;
  look?: "half" | "whole" | "line";
  children: ReactElement;
}) {
  const id = useId();
  const hintId = props.hint && `${id}-hint`;
  return (
    <div className={`dbh-field dbh-${props.look ?? "half"}`}>
      <label htmlFor={id}>{props.label}</label>
      {cloneElement(props.children, { id, "aria-describedby": hintId })}
      {hintId && <small id={hintId}>{props.hint}</small>}
    </div>
  );
}
