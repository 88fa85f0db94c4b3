// The saved model beside the draft: its edits, a scenario, other params and rebound services, on the same random numbers.
import {Refusal, call} from '../api.js';
import {breakable, button, field, form, h, input, note, offer, replace, rich, table} from '../dom.js';
import {differsFromRun, draft, edited, override, runDraft} from '../draft.js';
import {counted, lineLabel, number} from '../format.js';
import {model, on, state} from '../state.js';
import {metricsLeftOut} from '../words.js';

const MOST_ROWS = 80;

const nameOf = setting => setting.slice(0, setting.indexOf('='));

const change = (name, value) => override({set: [...draft().set.filter(s => nameOf(s) !== name), ...value ? [`${name}=${value}`] : []]});

function scenarioPicker() {
  const choice = h('select', {id: 'scenario', onchange: () => override({scenario: choice.value})});
  const element = h('div', null, h('h3', null, 'Scenario'), field('Try', choice));
  function describe() {
    element.hidden = !model().scenarios;
    offer(choice, [['', 'no change'], ...model().scenarios ?? []]).value = draft().scenario;
  }
  return {element, describe};
}

function rebinder() {
  const service = h('select', {id: 'rebind-service', onchange: () => offerProviders()});
  const owner = h('select', {id: 'rebind-owner'}), provider = h('select', {id: 'rebind-provider'});
  const offerProviders = () => offer(provider, model().agents.slice(1).filter(a => a.rules.includes(service.value)).map(a => a.path));
  const rebind = () => change(`${owner.value ? `agents.${owner.value.replaceAll('.', '.agents.')}.` : ''}goldenpages.${service.value}`, provider.value);
  const element = h('div', null, h('h3', null, 'Golden pages'), field('Send', service), field('from', owner), field('to', provider),
    h('p', null, button('Rebind', rebind, {id: 'rebind'})));
  function describe() {
    element.hidden = !model().services;
    offer(service, model().services ?? []);
    offer(owner, [['', 'anywhere'], ...new Set(model().agents.slice(1).map(a => a.place))]);
    offerProviders();
  }
  return {element, describe};
}

const estimate = e => [number(e.mean), e.ci95 > 0 && h('small', null, ` ±${number(Number(e.ci95.toPrecision(2)))}`)];

function bars({base, variant}) {
  const top = Math.max(...[base, variant].map(e => Math.abs(e.mean) + (e.ci95 ?? 0))) || 1;
  const bar = (kind, e) => h('div', {class: 'bar'}, h('div', null, h('i', {class: kind, style: {width: `${100 * Math.abs(e.mean) / top}%`}})), h('span', null, estimate(e)));
  return [bar('base', base), bar('variant', variant)];
}

/** Draws a difference's interval about a line at zero. */
function interval({mean, ci95}) {
  const half = ci95 ?? 0, reach = 1.08 * (Math.abs(mean) + half) || 1, x = value => `${50 + 50 * value / reach}%`;
  return h('div', {class: 'interval', 'aria-hidden': 'true'},
    h('i', {style: {left: x(mean - half), width: `${100 * half / reach}%`}}), h('b', {style: {left: x(mean)}}));
}

const SIGNS = {higher: '▲', lower: '▼'};

const row = r => [h('code', null, breakable(r.metric)), bars(r), r.difference.mean != null && interval(r.difference),
  r.difference.mean == null ? '–' : [h('div', null, r.difference.mean > 0 && '+', estimate(r.difference)), h(SIGNS[r.verdict] ? 'b' : 'small', null, `${SIGNS[r.verdict] ?? '≈'} ${r.verdict}`)]];

function report(c, filter) {
  const rows = c.rows.filter(r => filter ? r.metric.includes(filter) : r.headline);
  return [
    note(`${counted(c.reps, 'replication')} of each, on the same random numbers. Intervals are 95%.`),
    c.reroutings?.map(r => h('p', null, h('b', null, r.sender), ' now sends ', h('b', null, r.message), ` to ${r.after}, not ${r.before}.`)),
    table(['Metric', [h('i', {class: 'key base'}), 'Saved ', h('i', {class: 'key variant'}), 'Changed'], 'Paired difference', ''], rows.slice(0, MOST_ROWS).map(row)),
    !rows.length && note('No metric matches.'),
    rows.length > MOST_ROWS && note(`These are the first ${MOST_ROWS} of ${counted(rows.length, 'metric')}: narrow the filter.`),
    filter && metricsLeftOut(c.leftOut),
  ];
}

const mistakesOf = mistakes => new Refusal(mistakes.map(m => `${lineLabel(m)}: ${m.message}`).join('\n'));

function mount(body, tools) {
  const params = h('div', {class: 'params'}), changes = h('ul', {class: 'changes'}), outcome = h('div', {id: 'comparison', 'aria-live': 'polite'});
  const reps = input({id: 'reps', type: 'number', min: 2, max: 100000, required: true}), pages = rebinder(), scenarios = scenarioPicker();
  const filter = input({type: 'search', placeholder: 'Filter metrics', 'aria-label': 'Filter metrics', oninput: () => last && replace(outcome, report(last, filter.value.trim()))});
  const go = h('button', {id: 'run-compare', class: 'primary'}, 'Compare');
  const watch = button('Watch', async () => { const mistakes = await runDraft(); if (mistakes) throw mistakesOf(mistakes); }, {title: 'Run the changed model in the lab'});
  let last, running, lesson;

  async function compare() {
    if (running) return running.abort();
    running = new AbortController();
    go.textContent = 'Stop';
    outcome.ariaBusy = true;
    try {
      const answer = await call('compare', {...draft(), reps: reps.valueAsNumber}, running.signal);
      if (answer.mistakes) throw mistakesOf(answer.mistakes);
      replace(outcome, report(last = answer, filter.value.trim()));
    } finally {
      [running, go.textContent, outcome.ariaBusy] = [null, 'Compare', false];
    }
  }
  function drawChanges() {
    watch.disabled = !differsFromRun();
    const item = (text, undo) => h('li', null, h('code', null, breakable(text)),
      button('×', () => { undo(); describe(); }, {class: 'link', 'aria-label': `Undo ${text}`}));
    replace(changes, edited() && h('li', null, 'Your edits to the text'), draft().scenario && item(`scenario ${draft().scenario}`, () => override({scenario: ''})),
      draft().set.map(setting => item(setting, () => change(nameOf(setting)))));
  }
  function describe() {
    const given = name => draft().set.find(s => nameOf(s) === name)?.slice(name.length + 1);
    replace(params, model().params && h('h3', null, 'Params'), model().params?.map(p => field(p.name,
      input({name: p.name, value: given(p.name), placeholder: p.value, oninput: event => change(p.name, event.target.value.trim())}))));
    reps.value ||= model().hasMap ? 4 : Math.min(Math.max(model().reps, 30), 200);
    scenarios.describe();
    pages.describe();
    drawChanges();
    if (!last) replace(outcome, note(rich('Pick a scenario, change a param, rebind a service or edit the model, and then press Compare. Both versions get the same arrivals and draws, so even a small difference shows.')));
  }
  on('describe', () => {
    if (lesson === state.description.lesson) return;
    [lesson, last] = [state.description.lesson, null];
    running?.abort();
  });
  on('draft', () => model() && drawChanges());
  tools.append(filter);
  body.append(form({class: 'setup'}, compare, h('div', {class: 'choices'}, scenarios.element, params, pages.element), changes, h('div', {class: 'row'}, field('Runs', reps), go, watch)), outcome);
  return {describe};
}

export default {id: 'compare', title: 'Compare', dock: 'stage', mount, available: () => Boolean(model())};
