// The metrics of a run that has ended.
import {move} from '../control.js';
import {button, h, input, note, replace, table, whenChanged} from '../dom.js';
import {model, state} from '../state.js';
import {metricsLeftOut} from '../words.js';

function mount(body, tools) {
  const filter = input({type: 'search', placeholder: 'Filter metrics', 'aria-label': 'Filter metrics', oninput: () => show(state.scene)});
  const draw = whenChanged(figures => replace(body, figures
    ? [note('These are the figures of this one replication.'), metricsLeftOut(state.scene.outcome.leftOut),
      table(['Metric', 'Value'], figures.map(f => [h('code', null, f.name), f.value]))]
    : [note('The metrics appear when the run has ended.'), button('Run to the end', () => move({do: 'play'}))]));
  const show = scene => draw(scene.outcome && (scene.outcome.figures ?? []).filter(f => f.name.includes(filter.value.trim())));
  tools.append(filter);
  return {show};
}

export default {id: 'results', title: 'Results', dock: 'stage', mount, available: () => Boolean(model())};
