// Puts the page together, and passes each reply to the parts that show it.

import { Charts } from "./charts.js";
import { Controls } from "./controls.js";
import { capital, h, keep, write } from "./dom.js";
import { Files } from "./files.js";
import { Gallery } from "./gallery.js";
import { Inspector } from "./inspector.js";
import { Line } from "./line.js";
import { Stage } from "./stage.js";
import { Transport } from "./transport.js";

const OPENINGS = ["begin", "open", "load"];
const SHOW_OWN_ERRORS = ["change", "add_rule", "remove_rule", "rewrite"];
const WAIT_AFTER = 500; // milliseconds
const ONE_OF_MANY = "(Over many runs. You are watching one; try other seeds.)";
const COMPILING = "A new rule or task is compiled first, which takes some seconds and happens only once.";

export class Page {
  selected = null;
  undrawn = 0; // frames

  constructor(model, host) {
    this.whole = model.get("whole_window");
    this.line = new Line(model, this);
    this.controls = new Controls((...request) => this.line.ask(...request));
    this.transport = new Transport(this.line, this.controls.seed);
    [this.stage, this.charts, this.files] = [new Stage(this), new Charts(() => this.repaint()), new Files(this)];
    this.inspector = new Inspector((node) => this.picked(node));
    this.gallery = new Gallery((name) => this.line.ask("open", [name], "open"));
    [this.title, this.words, this.notes] = [h("h1"), h(".words"), h(".notes")];
    this.failure = h("p.failure", { role: "alert" });
    this.message = h(".message", { role: "status", hidden: true });
    this.wait = h(".wait", { role: "status", hidden: true }, h("i"), h("div", {}, h("b"), h("p")));
    this.switch = h("button", { onclick: () => this.browse(this.gallery.element.hidden) });
    this.bench = h(".bench", {},
      this.controls.element,
      h("main", {}, this.words, this.notes, this.transport.element, this.failure, this.stage.element),
      h("aside.readings", {}, this.inspector.element, this.charts.element),
    );
    this.element = h(`.page${this.whole ? ".whole" : ""}`, { tabIndex: -1, onkeydown: (event) => this.key(event), "data-lm-suppress-shortcuts": true },
      h("header.top", {}, h("b.brand", {}, "humean"), this.switch, this.title, this.files.element),
      this.gallery.element, this.bench, this.files.dialog, this.wait, this.message,
    );
    this.message.onclick = () => (this.message.hidden = true);
    this.element.addEventListener("click", (event) => (this.files.menu.open &&= this.files.menu.contains(event.target)));
    host.append(this.element);
    this.browse(false);
    this.greet();
    this.animate();
  }

  async greet() {
    const { catalogue, opening, lost } = await this.line.ask("hello");
    if (lost) return;
    this.gallery.set(catalogue);
    const linked = this.whole && !this.scene && catalogue.find((entry) => `#${entry.name}` === location.hash);
    if (linked) await this.line.ask("open", [linked.name]);
    else if (opening) await this.line.ask("begin");
    if (!this.scene) this.browse(true);
  }

  browse(browsing) {
    this.gallery.element.hidden = !browsing;
    this.bench.hidden = this.title.hidden = this.files.ofRun.hidden = browsing || !this.scene;
    this.switch.hidden = !this.scene;
    write(this.switch, browsing ? "Back to the run" : "Experiments");
    if (browsing) this.transport.set(false);
    this.repaint();
  }

  key(event) {
    if (event.key === "Escape") this.picked(null);
    if (event.key !== " " || this.bench.hidden || event.target.closest("input:not([type=range]), textarea, select, button, summary")) return;
    event.preventDefault();
    this.transport.toggle();
  }

  looking() {
    return { stage: this.stage.shown, colouring: this.stage.colouring, selected: this.selected, playing: this.transport.playing };
  }

  look(how = "look") {
    this.line.ask(how, [], how);
  }

  picked(node) {
    this.selected = node;
    this.look();
  }

  painted(rule, nodes) {
    return this.line.ask("paint", [rule, nodes]);
  }

  repaint() {
    this.stale = true;
  }

  sent({ action }) {
    const [heading, detail] = this.wait.lastChild.children;
    const drawing = action === "download" || (this.stage.shown === "figures" && ["look", "redraw", "play"].includes(action));
    write(heading, drawing ? "Drawing…" : action === "play" ? "Playing a round…" : "Preparing the model…");
    write(detail, drawing || action === "hello" ? "" : COMPILING);
  }

  received(reply, request) {
    if (reply.lost) return void this.greet();
    if (reply.form) this.setForm(reply.form);
    if (reply.scene) this.setScene(reply.scene, request);
    if (reply.frame) this.setFrame(reply.frame);
    if (reply.notice) this.tell(reply.notice, false);
    const shown = SHOW_OWN_ERRORS.includes(request.action) || (request.action === "play" && reply.frame?.failure);
    if (reply.error && !shown) this.tell(reply.error.text, true);
    if (reply.error && request.action === "play") this.transport.set(false);
  }

  setForm(form) {
    this.controls.set(form);
    this.form = form;
    keep(this.notes, form.notes, () => form.notes.map((note) => h("p", {}, note)));
  }

  setScene(scene, { action, args }) {
    const another = !this.scene || OPENINGS.includes(action);
    if (another || scene.size !== this.scene.size) this.selected = null;
    if (another) {
      this.transport.set(false);
      this.transport.suit(scene);
      this.message.hidden = true;
      if (this.whole) history.replaceState(history.state, "", action === "open" ? `#${args[0]}` : location.pathname);
    }
    Object.assign(this, { scene, frame: null });
    this.setWords(scene);
    this.stage.setScene(scene, another);
    // A design that is over in one round has nothing to watch, so its figures follow the settings.
    const still = scene.stages[0] === "figures" && scene.rounds === 1;
    this.bench.dataset.still = still;
    this.browse(false);
    if (another) {
      this.element.focus({ preventScroll: true });
      for (const part of [this.controls.element, this.charts.element, this.stage.figures]) part.scrollTop = 0;
    }
    if (still) this.line.ask("play", [1]);
    else this.look("redraw");
  }

  setWords({ words, one_of_many }) {
    write(this.title, (this.title.title = words.title || "Untitled scenario"));
    if (this.whole) document.title = `${this.title.title} · humean`;
    this.words.replaceChildren(...[
      words.question && h("p.question", {}, words.question),
      words.look_for && h("p", {}, h("b", {}, "Look for "), words.look_for, one_of_many && h("small", {}, ONE_OF_MANY)),
    ].filter(Boolean));
  }

  // The server may play one frame ahead of the screen, and no more.
  freed() {
    if (this.undrawn <= 1) this.transport.tick();
  }

  setFrame(frame) {
    this.frame = frame;
    this.undrawn++;
    write(this.failure, frame.failure ? `Stopped: ${frame.failure}` : "");
    if (frame.charts) {
      const large = (chart) => chart.featured && this.stage.shown === "curve";
      this.charts.set(frame, (chart) => !large(chart));
      this.stage.curve.set(frame, large);
    }
    if (frame.figures) this.stage.showFigures(frame.figures);
    this.transport.show(frame);
    this.repaint();
  }

  tell(text, bad) {
    write(this.message, bad ? text : `${capital(text)}.`);
    this.message.hidden = false;
    this.message.dataset.bad = bad;
    clearTimeout(this.fading);
    this.fading = setTimeout(() => (this.message.hidden = true), bad ? 15000 : 2000 + 40 * text.length);
  }

  animate() {
    this.animation = requestAnimationFrame(() => this.animate());
    this.undrawn = 0;
    this.transport.tick(); // first, so that the server plays while this frame is drawn
    const { current, idle } = this.line;
    const waiting = Boolean(current) && (performance.now() - current.since > WAIT_AFTER || (!this.wait.hidden && !this.frame));
    if (this.wait.hidden === waiting) this.wait.hidden = !waiting;
    if (this.stale && this.frame && !this.bench.hidden) {
      this.stale = false;
      this.inspector.draw(this.stage.shown === "population" && this.frame.learner, this.scene.rules);
      this.stage.draw(this.frame);
      this.charts.draw(this.frame);
      this.element.dataset.round = this.frame.round;
    }
    const onlyPlaying = this.transport.playing && current?.action === "play" && !this.line.waiting.length;
    const busy = String(!idle && !onlyPlaying);
    if (this.element.ariaBusy !== busy) this.element.ariaBusy = busy;
  }

  close() {
    cancelAnimationFrame(this.animation);
    this.line.close();
  }
}
