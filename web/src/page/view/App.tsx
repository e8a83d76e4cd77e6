// The page's layout.

import { isPlaying } from "../game.js";
import { dialog } from "../opening.js";
import { copyLink } from "../sharing.js";
import { adjust, settings, type Settings } from "../work.js";
import { Button, Choice } from "./Button.js";
import { Dialogs, Notice } from "./Dialogs.js";
import { DrawPanel } from "./DrawPanel.js";
import { Player } from "./Picture.js";
import { PlayPanel } from "./PlayPanel.js";
import { SolvePanel } from "./SolvePanel.js";
import { Stage } from "./Stage.js";

const PANELS = { solve: SolvePanel, play: PlayPanel, draw: DrawPanel };

export function App() {
  const Panel = PANELS[settings.value.mode];
  return (
    <>
      <header class="top">
        <span class="brand">
          <svg viewBox="-.45 -.45 .9 .9" aria-hidden="true">
            <Player />
          </svg>
          sokosolve
        </span>
        <Button icon="open" label="Open" onClick={() => (dialog.value = "open")} />
        <Button
          look="quiet"
          icon="levels"
          label="Levels"
          onClick={() => (dialog.value = "levels")}
        />
        <Button look="quiet" icon="link" label="Copy link" onClick={copyLink} />
        <Button look="bare" icon="help" label="Help" onClick={() => (dialog.value = "help")} />
      </header>
      <main>
        <Stage />
        <section class="side" aria-label="Tools">
          <Choice<Settings["mode"]>
            name="Mode"
            look="tabs"
            value={settings.value.mode}
            options={[
              ["solve", "Solver"],
              ["play", "Play"],
              ["draw", "Draw"],
            ]}
            onChoose={(mode) => {
              isPlaying.value = false;
              adjust({ mode });
            }}
          />
          <div class="panel">
            <Panel />
          </div>
        </section>
      </main>
      <Dialogs />
      {!dialog.value && <Notice />}
    </>
  );
}
