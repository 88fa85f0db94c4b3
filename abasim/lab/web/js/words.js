// How each kind of message is marked, and what the narrator says of it.
import {h, link, note, rich} from './dom.js';
import {counted} from './format.js';
import {inquire} from './state.js';

/** A kind has a sign and a stroke of its own, so that its colour is never all that tells it. */
export const KINDS = {
  notice: {sign: '◇', colour: '#7a3fa3', dash: '2 5', means: 'tells a manager, and expects no answer'},
  request: {sign: '►', colour: '#2458b3', dash: '', means: 'asks a manager for a service'},
  response: {sign: '◄', colour: '#2458b3', dash: '8 5', means: 'is the one answer to a request'},
  start: {sign: '▼', colour: '#16775a', dash: '', means: 'sets a continuous assistant going'},
  finish: {sign: '▲', colour: '#16775a', dash: '8 5', means: 'says that a continuous assistant is done'},
  break: {sign: '×', colour: '#b3261e', dash: '', means: 'ends a continuous assistant early'},
  execute: {sign: '◆', colour: '#4d5668', dash: '', means: 'runs a prompt assistant, in no time'},
  hold: {sign: '◔', colour: '#9a5b00', dash: '12 4 2 4', means: 'comes back when its time has passed'},
  wake: {sign: '○', colour: '#4d5668', dash: '2 5', means: 'lets a waiting rule go on'},
};

export const caption = e => `${KINDS[e.verb].sign} ${e.verb} ${e.name}`;

export const mark = verb => h('span', {class: 'kind', style: {color: KINDS[verb].colour}}, h('i', {'aria-hidden': 'true'}, KINDS[verb].sign), verb);

export const partyName = p => p.part === 'rule' ? p.agent : p.path ? `${p.path}.${p.name}` : p.name;

export const entityLink = (name, key = '') =>
  name && link(name, () => inquire({entity: name}, 'why'), {'data-key': key + name, title: `Follow ${name}`});

const b = text => h('b', null, text);

const SENTENCES = {
  notice: e => e.name === 'init' ? [b(e.to.agent), ' begins: its manager runs the rule ', b('init')]
    : e.from.part !== 'rule' ? [`The ${e.from.part} `, b(e.from.name), ' notifies its manager ', b(e.to.agent), ' of ', b(e.name)]
    : e.from.agent === e.to.agent ? [b(e.to.agent), ' gets the notice ', b(e.name)]
    : [b(e.from.agent), ' notifies ', b(e.to.agent), ' of ', b(e.name)],
  request: e => [b(e.from.agent), ' asks ', b(e.to.agent), ' for ', b(e.name)],
  response: e => [b(e.from.agent), ' answers the request ', b(e.name), ' of ', b(e.to.agent), e.value && ` with ${e.value}`],
  start: e => [b(e.to.agent), ` starts its ${e.to.part} `, b(e.name)],
  finish: e => [`The ${e.from.part} `, b(e.name), ' finishes', e.value && ` with ${e.value}`, ', and ', b(e.to.agent), ' goes on'],
  break: e => [b(e.from.agent), ` breaks its ${e.to.part} `, b(e.name)],
  execute: e => [b(e.from.agent), e.to.part === 'rule' ? ' executes the built-in action ' : ` executes its ${e.to.part} `, b(e.name)],
  hold: e => e.to.part !== 'rule' ? ['The hold of ', b(partyName(e.to)), ' is over']
    : e.name === 'timeout' ? ['A timeout passes in ', b(e.to.agent)] : ['A courier of ', b(e.to.agent), ' is due'],
  wake: e => ['A rule of ', b(e.to.agent), e.failed ? ' wakes: what it waited for has failed' : ' wakes: what it waited for has come'],
};

export const sentence = e => [SENTENCES[e.verb](e), e.about && [', about ', entityLink(e.about)], '.'];

const FACTS = {
  created: () => 'is created',
  ended: () => 'leaves the system',
  queued: e => `waits at ${e.name}`,
  granted: e => `gets ${e.name}`,
  released: e => `leaves ${e.name}`,
  preempted: e => `is preempted from ${e.name}`,
};

/** Says what became of an event's subject, which it does not name. */
export const fact = e => FACTS[e.verb](e);

/** Says how many metrics the server has not sent, if any. */
export const metricsLeftOut = n => n > 0 && note(rich(`${counted(n, 'more metric')} are left out: \`abasim run --format csv\` has them all.`));
