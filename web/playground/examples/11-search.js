// Semantic search: Notes that match a query's meaning, not its words
// Latent semantic analysis: words that keep the same company get like vectors.
const notes = [
  "Knead the dough, and let the yeast raise it",
  "Bake the bread in a hot oven",
  "Flour, yeast and water make a plain dough",
  "A loaf of bread needs strong flour",
  "The oven gives the loaf its crust",
  "Steam makes the crust of the dough crack",
  "A telescope shows the moons of a planet",
  "The planet follows an orbit round its star",
  "A comet leaves its orbit near the sun",
  "The sun is one star in the galaxy",
  "Aim the telescope at a far galaxy",
  "Moons and a comet cross the night sky",
  "Hoist the sail, and steer by a star in the wind",
  "The boat lies at anchor in the harbour",
  "A keel keeps the boat upright in the wind",
  "Leave the harbour on the tide, under sail",
  "The tide swings the hull round the anchor",
  "Paint the hull from the water to the keel",
  "Tune the strings of the violin",
  "The orchestra plays a slow melody",
  "A violin leads the orchestra in the concert",
  "Hum the melody over a piano chord",
  "The piano opens the concert at night",
  "Strum a strong chord across the strings",
];
const queries = ["yeast", "telescope", "anchor", "piano", "flour and oven"];

// A row for each text, and a column for each word that two notes share.
const common = new Set("a an and at in its makes of round the".split(" "));
const wordsOf = (text) => text.toLowerCase().match(/[a-z]+/g) ?? [];
const vocabulary = [...new Set(notes.flatMap(wordsOf))].filter((word) =>
  !common.has(word) && notes.filter((n) => wordsOf(n).includes(word)).length > 1);
const count = (texts) => tm.generate(texts.length, vocabulary.length, (i, j) =>
  Number(wordsOf(texts[i]).includes(vocabulary[j])));

// The first singular vectors span the topics.
const counts = count(notes);
const { v } = await tm.linalg.svd(counts);
const topics = v.colRange(0, 4);
const embeddings = counts.matMul(topics);
const alike = embeddings.distances(embeddings, "cosine").scalarSub(1);
show(alike, { title: "How alike the notes are", as: "heatmap" });

const choice = { min: 1, max: queries.length, step: 1, value: 1 };
await slider("Query", choice, async (number) => {
  const query = queries[number - 1];
  const best = tm.scope(() =>
    count([query]).matMul(topics)
      .distances(embeddings, "cosine").scalarSub(1)
      .topK(6, "perRow"));
  const found = await best.indices.data();
  await show(best.values.t(), {
    title: "Best matches",
    header: [`likeness to "${query}"`],
    rowNames: Array.from(found, (note) => notes[note]),
  });
  best.dispose();
});
