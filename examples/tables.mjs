// Small made-up tables. No real person wrote or labelled these rows.

function randomFrom(seed) {
  let state = seed;
  return () => {
    state = (state * 48271) % 2147483647;
    return state / 2147483647;
  };
}

const TOPICS = {
  billing: [
    ['I was charged twice', 'the invoice is wrong', 'I need a refund', 'my card was declined', 'the price went up'],
    ['for my subscription', 'on the last payment', 'on this invoice', 'for the annual plan', 'on my card statement'],
  ],
  delivery: [
    ['my parcel is late', 'the courier never came', 'tracking shows nothing', 'the box arrived damaged'],
    ['at my address', 'since it was shipped', 'with express delivery', 'at the depot', 'says the courier'],
  ],
  login: [
    ['I forgot my password', 'I am locked out', 'the code never arrives', 'I cannot sign in', 'the reset link expired'],
    ['on the login page', 'with my username', 'after the password reset', 'in the authenticator app'],
  ],
};
const OPENINGS = ['', '', 'Hello, ', 'Hi team, ', 'Urgent: ', 'Good morning, '];
const CLOSINGS = ['', '.', '. Please help', '. Thanks', ' again', ' today', '. What now?'];

/** Support tickets on three topics. */
export function tickets(count = 3000) {
  const random = randomFrom(20120625);
  const pick = (items) => items[Math.floor(random() * items.length)];
  return Array.from({ length: count }, (_, index) => {
    const topic = pick(Object.keys(TOPICS));
    const message = `${pick(OPENINGS)}${TOPICS[topic].map(pick).join(' ')}${pick(CLOSINGS)}`;
    return { id: index + 1, message, topic };
  });
}

/** Emails that each raise any number of the tickets' topics. */
function emails(count = 2000) {
  const random = randomFrom(20140215);
  const pick = (items) => items[Math.floor(random() * items.length)];
  return Array.from({ length: count }, () => {
    const topics = Object.keys(TOPICS).filter(() => random() < 0.4);
    const complaints = topics.map((topic) => TOPICS[topic].map(pick).join(' ')).join(', and ');
    return {
      message: `${pick(OPENINGS)}${complaints || 'all is well now'}${pick(CLOSINGS)}`,
      topics: topics.join(';'),
    };
  });
}

/** The tickets with a made-up model's guess, which is wrong more often the lower its confidence is. */
export function guessedTickets(count = 1000) {
  const random = randomFrom(20250612);
  const topics = Object.keys(TOPICS);
  return tickets(count).map(({ topic, ...ticket }) => {
    const doubt = random() ** 2 / 2;
    const guess = random() < doubt ? topics[(topics.indexOf(topic) + 1 + Math.floor(2 * random())) % 3] : topic;
    return { ...ticket, guess, confidence: (1 - doubt).toFixed(2), topic };
  });
}

/** Pairs of records with a similarity. `checked` holds the first 40 verdicts and is blank below. */
export function pairs(count = 5000) {
  const random = randomFrom(20130616);
  return Array.from({ length: count }, (_, index) => {
    const verdict = random() < 0.25 ? 'match' : 'different';
    const noise = random() + random() + random() - 1.5;
    const similarity = verdict === 'match' ? 0.85 + 0.1 * noise : 0.55 + 0.2 * noise;
    return { id: index + 1, similarity: similarity.toFixed(4), verdict, checked: index < 40 ? verdict : '' };
  });
}

/** Pairs of product listings with several similarities. A listing may lack a price, and then there is no gap. */
export function listings(count = 5000) {
  const random = randomFrom(20121026);
  const near = (middle, spread) => Math.min(1, Math.max(0, middle + spread * (random() + random() + random() - 1.5)));
  return Array.from({ length: count }, (_, index) => {
    const isMatch = random() < 0.2;
    const overlap = near(isMatch ? 0.7 : 0.35, 0.3);
    return {
      id: index + 1,
      title_words: overlap.toFixed(3),
      title_letters: near(0.15 + 0.8 * overlap, 0.12).toFixed(3),
      price_gap: random() < 0.1 ? '' : near(isMatch ? 0.05 : 0.45, isMatch ? 0.12 : 0.5).toFixed(3),
      brand: random() < (isMatch ? 0.95 : 0.4) ? 'same' : 'other',
      verdict: isMatch ? 'match' : 'different',
    };
  });
}

const SYLLABLES = 'al bar ben cor dun el fen gar hol ing kel lan mor nor pen quin ros sel thorn ul ver wick'.split(' ');
const TRADES = ['Bakery', 'Books', 'Cycles', 'Dental', 'Flowers', 'Garage', 'Joinery', 'Opticians', 'Print', 'Tailors'];
const STREETS = { Road: 'Rd', Street: 'St', Lane: 'Ln', Avenue: 'Ave' };

/** Shops, each with a function that writes it down again as a hurried clerk would. Some are branches of one chain. */
function shops(count, random) {
  const pick = (items) => items[Math.floor(random() * items.length)];
  const digits = (length) => Array.from({ length }, () => Math.floor(random() * 10)).join('');
  const word = (length) =>
    Array.from({ length }, () => pick(SYLLABLES))
      .join('')
      .replace(/^./, (first) => first.toUpperCase());
  const slip = (text, at = 1 + Math.floor(random() * (text.length - 2))) => text.slice(0, at) + text.slice(at + 1);
  const sometimes = (chance, text, change) => (random() < chance ? change(text) : text);
  const [towns, chains] = [
    Array.from({ length: 25 }, () => word(2)),
    Array.from({ length: 12 }, () => `${word(2)} ${pick(TRADES)}`),
  ];
  return Array.from({ length: count }, () => {
    const shop = {
      name: random() < 0.15 ? pick(chains) : `${word(3)} ${pick(TRADES)}`,
      address: `${1 + Math.floor(random() * 200)} ${word(2)} ${pick(Object.keys(STREETS))}`,
      town: pick(towns),
      phone: `555 ${digits(3)} ${digits(4)}`,
    };
    const retyped = () => ({
      name: sometimes(0.3, sometimes(0.3, shop.name, slip), (name) => `${name} Ltd`),
      address: sometimes(
        0.2,
        sometimes(0.5, shop.address, (text) => text.replace(/\w+$/, (kind) => STREETS[kind])),
        slip,
      ),
      town: sometimes(0.15, shop.town, () => ''),
      phone: sometimes(0.3, shop.phone.replaceAll(' ', '-'), () => ''),
    });
    return { shop, retyped };
  });
}

/** Two lists of shops, and the true pairs of their ids. */
export function shopLists(count = 600) {
  const all = shops(Math.round(1.25 * count), randomFrom(20130616));
  const customers = all.slice(0, count).map(({ shop }, at) => ({ id: `C${at + 1}`, ...shop }));
  const billed = all.map(({ retyped }, at) => ({ at, shop: retyped() })).filter(({ at }) => at % 8 > 0);
  billed.sort((one, other) => (one.shop.address < other.shop.address ? -1 : 1));
  return {
    customers,
    accounts: billed.map(({ shop }, place) => ({ id: `A${place + 1}`, ...shop })),
    pairs: billed.flatMap(({ at }, place) => (at < count ? { left: `C${at + 1}`, right: `A${place + 1}` } : [])),
  };
}

/** One list in which many shops were entered more than once, in order of arrival. `shop` says which each row is. */
export function orders(count = 900) {
  const random = randomFrom(20130617);
  const all = shops(count, random);
  return Array.from({ length: count }, (_, at) => {
    const shop = Math.floor(0.6 * count * random() ** 1.5);
    return { id: at + 1, ...all[shop].retyped(), shop };
  });
}

/** The tables that the docs' examples read, by the names of their files. March lacks one of April's topics. */
export function exampleTables() {
  const [all, { customers, accounts, pairs: truePairs }] = [tickets(), shopLists()];
  const ordered = orders().map(({ shop, ...row }) => row);
  return {
    'customers.csv': customers,
    'accounts.csv': accounts,
    'true-pairs.csv': truePairs,
    'orders-may.csv': ordered.slice(0, 600),
    'orders-june.csv': ordered,
    'tickets.csv': all,
    'emails.csv': emails(),
    'pairs.csv': pairs(),
    'listings.csv': listings(),
    'guessed.csv': guessedTickets(),
    'march.csv': all.slice(0, 1500).filter(({ topic }) => topic !== 'login'),
    'april.csv': all.slice(1500),
  };
}
