// The character tables of tokeniser 1, taken from Unicode 17.0. Saved rules depend on them, so they are frozen:
// asking the runtime instead would change predictions with each new version of Unicode.

export type CodeRange = readonly [first: number, last: number];

function parseRanges(list: string): CodeRange[] {
  return list
    .trim()
    .split(/\s+/)
    .map((range) => {
      const [first, last = first] = range.split('-').map((hex) => Number.parseInt(hex, 16));
      return [first, last];
    });
}

/** Letters, digits and marks that run together into a word. The holes are each script's punctuation. */
export const WORD_RANGES: readonly CodeRange[] = parseRanges(`
  30-39 41-5a 61-7a c0-d6 d8-f6 f8-37d 37f-386 388-559 560-588 58b-5bd 5bf-5c2 5c4-5ff 620-669 66e-6d3 6d5-963 966-dff
  f15-fff 10a0-135f 1369-167f 1681-177f 1800-1fff 2c00-2dff a000-d7ff fb00-fdff ff10-ff19 ff21-ff3a ff41-ff5a
`);

/** Characters that are each a word: currency signs, emoji, and the scripts that are written without spaces. */
export const SOLO_RANGES: readonly CodeRange[] = parseRanges(`
  24 a2-a5 e01-e4e e50-e59 e80-eff 1000-1049 1050-109f 1780-17d3 17db-17ff 20a0-20cf 2600-27bf 3005-3007 3041-309f
  30a1-30fa 30fc-9fff f900-faff ff66-ff9f 1f300-1faff 20000-3ffff
`);

/** Runs of first:last:step:what the first becomes. Lower case, with İ to i, ς to σ and full-width forms to ASCII. */
const FOLD_RUNS = `
  41:5a:1:61 c0:d6:1:e0 d8:de:1:f8 100:12e:2:101 130:130:1:69 132:136:2:133 139:147:2:13a 14a:176:2:14b 178:178:1:ff
  179:17d:2:17a 181:181:1:253 182:184:2:183 186:186:1:254 187:187:1:188 189:18a:1:256 18b:18b:1:18c 18e:18e:1:1dd
  18f:18f:1:259 190:190:1:25b 191:191:1:192 193:193:1:260 194:194:1:263 196:196:1:269 197:197:1:268 198:198:1:199
  19c:19c:1:26f 19d:19d:1:272 19f:19f:1:275 1a0:1a4:2:1a1 1a6:1a6:1:280 1a7:1a7:1:1a8 1a9:1a9:1:283 1ac:1ac:1:1ad
  1ae:1ae:1:288 1af:1af:1:1b0 1b1:1b2:1:28a 1b3:1b5:2:1b4 1b7:1b7:1:292 1b8:1b8:1:1b9 1bc:1bc:1:1bd 1c4:1c4:1:1c6
  1c5:1c5:1:1c6 1c7:1c7:1:1c9 1c8:1c8:1:1c9 1ca:1ca:1:1cc 1cb:1db:2:1cc 1de:1ee:2:1df 1f1:1f1:1:1f3 1f2:1f4:2:1f3
  1f6:1f6:1:195 1f7:1f7:1:1bf 1f8:21e:2:1f9 220:220:1:19e 222:232:2:223 23a:23a:1:2c65 23b:23b:1:23c 23d:23d:1:19a
  23e:23e:1:2c66 241:241:1:242 243:243:1:180 244:244:1:289 245:245:1:28c 246:24e:2:247 370:372:2:371 374:374:1:2b9
  376:376:1:377 37f:37f:1:3f3 386:386:1:3ac 388:38a:1:3ad 38c:38c:1:3cc 38e:38f:1:3cd 391:3a1:1:3b1 3a3:3ab:1:3c3
  3c2:3c2:1:3c3 3cf:3cf:1:3d7 3d8:3ee:2:3d9 3f4:3f4:1:3b8 3f7:3f7:1:3f8 3f9:3f9:1:3f2 3fa:3fa:1:3fb 3fd:3ff:1:37b
  400:40f:1:450 410:42f:1:430 460:480:2:461 48a:4be:2:48b 4c0:4c0:1:4cf 4c1:4cd:2:4c2 4d0:52e:2:4d1 531:556:1:561
  10a0:10c5:1:2d00 10c7:10c7:1:2d27 10cd:10cd:1:2d2d 13a0:13ef:1:ab70 13f0:13f5:1:13f8 1c89:1c89:1:1c8a
  1c90:1cba:1:10d0 1cbd:1cbf:1:10fd 1e00:1e94:2:1e01 1e9e:1e9e:1:df 1ea0:1efe:2:1ea1 1f08:1f0f:1:1f00 1f18:1f1d:1:1f10
  1f28:1f2f:1:1f20 1f38:1f3f:1:1f30 1f48:1f4d:1:1f40 1f59:1f5f:2:1f51 1f68:1f6f:1:1f60 1f71:1f71:1:3ac 1f73:1f73:1:3ad
  1f75:1f75:1:3ae 1f77:1f77:1:3af 1f79:1f79:1:3cc 1f7b:1f7b:1:3cd 1f7d:1f7d:1:3ce 1f88:1f8f:1:1f80 1f98:1f9f:1:1f90
  1fa8:1faf:1:1fa0 1fb8:1fb9:1:1fb0 1fba:1fba:1:1f70 1fbb:1fbb:1:3ac 1fbc:1fbc:1:1fb3 1fbe:1fbe:1:3b9 1fc8:1fc8:1:1f72
  1fc9:1fc9:1:3ad 1fca:1fca:1:1f74 1fcb:1fcb:1:3ae 1fcc:1fcc:1:1fc3 1fd3:1fd3:1:390 1fd8:1fd9:1:1fd0 1fda:1fda:1:1f76
  1fdb:1fdb:1:3af 1fe3:1fe3:1:3b0 1fe8:1fe9:1:1fe0 1fea:1fea:1:1f7a 1feb:1feb:1:3cd 1fec:1fec:1:1fe5 1ff8:1ff8:1:1f78
  1ff9:1ff9:1:3cc 1ffa:1ffa:1:1f7c 1ffb:1ffb:1:3ce 1ffc:1ffc:1:1ff3 2c00:2c2f:1:2c30 2c60:2c60:1:2c61 2c62:2c62:1:26b
  2c63:2c63:1:1d7d 2c64:2c64:1:27d 2c67:2c6b:2:2c68 2c6d:2c6d:1:251 2c6e:2c6e:1:271 2c6f:2c6f:1:250 2c70:2c70:1:252
  2c72:2c72:1:2c73 2c75:2c75:1:2c76 2c7e:2c7f:1:23f 2c80:2ce2:2:2c81 2ceb:2ced:2:2cec 2cf2:2cf2:1:2cf3
  a640:a66c:2:a641 a680:a69a:2:a681 a722:a72e:2:a723 a732:a76e:2:a733 a779:a77b:2:a77a a77d:a77d:1:1d79
  a77e:a786:2:a77f a78b:a78b:1:a78c a78d:a78d:1:265 a790:a792:2:a791 a796:a7a8:2:a797 a7aa:a7aa:1:266 a7ab:a7ab:1:25c
  a7ac:a7ac:1:261 a7ad:a7ad:1:26c a7ae:a7ae:1:26a a7b0:a7b0:1:29e a7b1:a7b1:1:287 a7b2:a7b2:1:29d a7b3:a7b3:1:ab53
  a7b4:a7c2:2:a7b5 a7c4:a7c4:1:a794 a7c5:a7c5:1:282 a7c6:a7c6:1:1d8e a7c7:a7c9:2:a7c8 a7cb:a7cb:1:264 a7cc:a7da:2:a7cd
  a7dc:a7dc:1:19b a7f5:a7f5:1:a7f6 ff10:ff19:1:30 ff21:ff3a:1:61 ff41:ff5a:1:61
`;

/** A combining mark, and pairs of a letter and what it becomes with that mark. */
const ACCENTED: readonly (readonly [mark: number, pairs: string])[] = [
  [0x300, 'aà eè iì nǹ oò uù wẁ yỳ âầ êề ôồ üǜ ăằ ēḕ ōṑ ơờ ưừ αὰ εὲ ηὴ ιὶ οὸ υὺ ωὼ ϊῒ ϋῢ еѐ иѝ ἀἂ ἁἃ ἐἒ ἑἓ'],
  [0x300, 'ἠἢ ἡἣ ἰἲ ἱἳ ὀὂ ὁὃ ὐὒ ὑὓ ὠὢ ὡὣ ᾀᾂ ᾁᾃ ᾐᾒ ᾑᾓ ᾠᾢ ᾡᾣ ᾳᾲ ῃῂ ῳῲ'],
  [0x301, 'aá cć eé gǵ ií kḱ lĺ mḿ nń oó pṕ rŕ sś uú wẃ yý zź âấ åǻ æǽ çḉ êế ïḯ ôố õṍ øǿ üǘ ăắ ēḗ ōṓ ũṹ ơớ'],
  [0x301, 'ưứ αά εέ ηή ιί οό υύ ωώ ϊΐ ϋΰ ϒϓ гѓ кќ ἀἄ ἁἅ ἐἔ ἑἕ ἠἤ ἡἥ ἰἴ ἱἵ ὀὄ ὁὅ ὐὔ ὑὕ ὠὤ ὡὥ ᾀᾄ ᾁᾅ ᾐᾔ ᾑᾕ ᾠᾤ'],
  [0x301, 'ᾡᾥ ᾳᾴ ῃῄ ῳῴ'],
  [0x302, 'aâ cĉ eê gĝ hĥ iî jĵ oô sŝ uû wŵ yŷ zẑ ạậ ẹệ ọộ'],
  [0x303, 'aã eẽ iĩ nñ oõ uũ vṽ yỹ âẫ êễ ôỗ ăẵ ơỡ ưữ'],
  [0x304, 'aā eē gḡ iī oō uū yȳ äǟ æǣ õȭ öȫ üǖ ǫǭ ȧǡ ȯȱ αᾱ ιῑ υῡ иӣ уӯ ḷḹ ṛṝ'],
  [0x306, 'aă eĕ gğ iĭ oŏ uŭ ȩḝ αᾰ ιῐ υῠ аӑ еӗ жӂ ий уў ạặ'],
  [0x307, 'ii aȧ bḃ cċ dḋ eė fḟ gġ hḣ mṁ nṅ oȯ pṗ rṙ sṡ tṫ wẇ xẋ yẏ zż śṥ šṧ ſẛ ṣṩ'],
  [0x308, 'aä eë hḧ iï oö tẗ uü wẅ xẍ yÿ õṏ ūṻ ιϊ υϋ ϒϔ аӓ её жӝ зӟ иӥ оӧ уӱ чӵ ыӹ эӭ ії әӛ өӫ'],
  [0x309, 'aả eẻ iỉ oỏ uủ yỷ âẩ êể ôổ ăẳ ơở ưử'],
  [0x30a, 'aå uů wẘ yẙ'],
  [0x30b, 'oő uű уӳ'],
  [0x30c, 'aǎ cč dď eě gǧ hȟ iǐ jǰ kǩ lľ nň oǒ rř sš tť uǔ zž üǚ ʒǯ'],
  [0x30f, 'aȁ eȅ iȉ oȍ rȑ uȕ ѵѷ'],
  [0x311, 'aȃ eȇ iȋ oȏ rȓ uȗ'],
  [0x313, 'αἀ εἐ ηἠ ιἰ οὀ ρῤ υὐ ωὠ ᾳᾀ ῃᾐ ῳᾠ'],
  [0x314, 'αἁ εἑ ηἡ ιἱ οὁ ρῥ υὑ ωὡ ᾳᾁ ῃᾑ ῳᾡ'],
  [0x31b, 'oơ uư òờ óớ õỡ ùừ úứ ũữ ọợ ỏở ụự ủử'],
  [0x323, 'aạ bḅ dḍ eẹ hḥ iị kḳ lḷ mṃ nṇ oọ rṛ sṣ tṭ uụ vṿ wẉ yỵ zẓ âậ êệ ôộ ăặ ơợ ưự ṡṩ'],
  [0x324, 'uṳ'],
  [0x325, 'aḁ'],
  [0x326, 'sș tț'],
  [0x327, 'cç dḑ eȩ gģ hḩ kķ lļ nņ rŗ sş tţ ćḉ ĕḝ'],
  [0x328, 'aą eę iį oǫ uų ōǭ'],
  [0x32d, 'dḓ eḙ lḽ nṋ tṱ uṷ'],
  [0x32e, 'hḫ'],
  [0x330, 'eḛ iḭ uṵ'],
  [0x331, 'bḇ dḏ hẖ kḵ lḻ nṉ rṟ tṯ zẕ'],
  [0x342, 'αᾶ ηῆ ιῖ υῦ ωῶ ϊῗ ϋῧ ἀἆ ἁἇ ἠἦ ἡἧ ἰἶ ἱἷ ὐὖ ὑὗ ὠὦ ὡὧ ᾀᾆ ᾁᾇ ᾐᾖ ᾑᾗ ᾠᾦ ᾡᾧ ᾳᾷ ῃῇ ῳῷ'],
  [0x345, 'άᾴ ήῄ αᾳ ηῃ ωῳ ώῴ ἀᾀ ἁᾁ ἂᾂ ἃᾃ ἄᾄ ἅᾅ ἆᾆ ἇᾇ ἠᾐ ἡᾑ ἢᾒ ἣᾓ ἤᾔ ἥᾕ ἦᾖ ἧᾗ ὠᾠ ὡᾡ ὢᾢ ὣᾣ ὤᾤ ὥᾥ ὦᾦ ὧᾧ ὰᾲ ὴῂ'],
  [0x345, 'ὼῲ ᾶᾷ ῆῇ ῶῷ'],
  [0x653, '\u0627\u0622'],
  [0x654, '\u0627\u0623 \u0648\u0624 \u064a\u0626 \u06c1\u06c2 \u06d2\u06d3 \u06d5\u06c0'],
  [0x655, '\u0627\u0625'],
  [0x3099, 'うゔ かが きぎ くぐ けげ こご さざ しじ すず せぜ そぞ ただ ちぢ つづ てで とど はば ひび ふぶ へべ'],
  [0x3099, 'ほぼ ゝゞ ウヴ カガ キギ クグ ケゲ コゴ サザ シジ スズ セゼ ソゾ タダ チヂ ツヅ テデ トド ハバ ヒビ'],
  [0x3099, 'フブ ヘベ ホボ ワヷ ヰヸ ヱヹ ヲヺ ヽヾ'],
  [0x309a, 'はぱ ひぴ ふぷ へぺ ほぽ ハパ ヒピ フプ ヘペ ホポ'],
];

/** Each character that folds, and what it folds to. */
export function caseFolds(): [from: number, to: number][] {
  const folds: [number, number][] = [];
  for (const run of FOLD_RUNS.trim().split(/\s+/)) {
    const [first, last, step, folded] = run.split(':').map((hex) => Number.parseInt(hex, 16));
    for (let code = first; code <= last; code += step) folds.push([code, code - first + folded]);
  }
  return folds;
}

export interface Composition {
  readonly letter: number;
  readonly mark: number;
  readonly composed: number;
}

/** The folded letters that join with a following mark into one character. */
export function compositions(): Composition[] {
  return ACCENTED.flatMap(([mark, pairs]) =>
    pairs.split(' ').map((pair) => ({ letter: pair.charCodeAt(0), mark, composed: pair.charCodeAt(1) })),
  );
}
