// Buttons, their icons, and rows of choices.

import type { ComponentChildren } from "preact";

const ICONS = {
  open: "M3 7v11a1 1 0 001 1h16a1 1 0 001-1V9a1 1 0 00-1-1h-8l-2-3H4a1 1 0 00-1 1z",
  levels: "M4 4h6v6H4zM14 4h6v6h-6zM4 14h6v6H4zM14 14h6v6h-6z",
  link: "M10 14a4 4 0 005.7 0l3.5-3.5a4 4 0 00-5.7-5.7L12 6.3M14 10a4 4 0 00-5.7 0l-3.5 3.5a4 4 0 005.7 5.7l1.5-1.5",
  help: "M12 21a9 9 0 100-18 9 9 0 000 18zM9.5 9.5a2.5 2.5 0 114 2c-1 .7-1.5 1-1.5 2M12 17v.01",
  close: "M6 6l12 12M18 6L6 18",
  start: "M6 6v12M18 6l-8 6 8 6z",
  end: "M18 6v12M6 6l8 6-8 6z",
  back: "M14.5 6l-6 6 6 6",
  on: "M9.5 6l6 6-6 6",
  pushBack: "M11 6l-6 6 6 6M18 6l-6 6 6 6",
  pushOn: "M13 6l6 6-6 6M6 6l6 6-6 6",
  play: "M8 5.5l11 6.5-11 6.5z",
  pause: "M7 6h3v12H7zM14 6h3v12h-3z",
  stop: "M7 7h10v10H7z",
  undo: "M8 5L4 9l4 4M4 9h10a5 5 0 010 10h-3",
  restart: "M4 4v5h5M4.5 9A8 8 0 114 13",
  hint: "M9.5 18h5M10.5 21h3M9.5 15c0-2-3.5-2.5-3.5-6a6 6 0 0112 0c0 3.5-3.5 4-3.5 6z",
  copy: "M9 9h11v11H9zM5 15H4V4h11v1",
  download: "M12 4v11M7 10l5 5 5-5M5 20h14",
  check: "M5 12.5l4.5 4.5L19 7.5",
  erase: "M9 20l-5-5L15 4l6 6-10 10zM9 10l6 6M9 20h11",
};

export const Icon = ({ name }: { name: keyof typeof ICONS }) => (
  <svg class={`icon icon-${name}`} viewBox="0 0 24 24" aria-hidden="true">
    <path d={ICONS[name]} />
  </svg>
);

export function Button(props: {
  label: string;
  onClick: () => void;
  icon?: keyof typeof ICONS;
  /** `bare` shows the icon alone, and `quiet` shows the label only on a wide screen. */
  look?: "primary" | "bare" | "quiet";
  disabled?: boolean;
}) {
  const { label, icon, look, disabled, onClick } = props;
  // A button that is really disabled would lose the keyboard's focus.
  return (
    <button
      type="button"
      class={look}
      title={look === "bare" ? label : undefined}
      aria-disabled={disabled}
      onClick={() => {
        if (!disabled) onClick();
      }}
    >
      {icon && <Icon name={icon} />}
      <span>{label}</span>
    </button>
  );
}

export function Choice<Value extends string>(props: {
  name: string;
  look: string;
  value: Value;
  options: [Value, ComponentChildren][];
  onChoose: (value: Value) => void;
}) {
  return (
    <div class={`choice ${props.look}`} role="group" aria-label={props.name}>
      {props.options.map(([value, content]) => (
        <button
          type="button"
          aria-pressed={value === props.value}
          onClick={() => {
            props.onChoose(value);
          }}
        >
          {content}
        </button>
      ))}
    </div>
  );
}
