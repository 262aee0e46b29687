// Links as users have stored them. Never change one: add another for a new version.

/** Each link, when run, shows `facts` under `title`. */
export const frozenLinks = [
  {
    // It calls show, plot, slider, load and open, and reads tm and files.
    title: "version 1",
    facts: { trace: 15, files: 0, backend: "cpu" },
    fragment:
      "#v1=eJxNUjGO2zAQ7P2KASsKIHRn-ZrwcOmS6pI6gc7FnrS2CVOkjqQtC4JfkTavy0sCWo7jguDucjCznN2HB3w5chjhqGP4DY4covEOS40_v3" +
      "8tGu9iQtMf8AIayCT4np2c0PLRNKwhmv4gcC6er1C6Aa2nVjoe8NVYlrVYqurNrdTTmxNrBUFlE4-iUJiQxj4zbayntKpmtpkj7vwg6YIxyWYQ" +
      "CQWKGmLHlDrqhUIgt2WN-lHhaa2wY2o5aNQiP4qPrBb88J06jrkacjWK9Z1Mb32S9XQxQUMEPwiFk0a9VKjWCqMGlcEP8rG4qvfeuBQFzuv75r" +
      "Lg6ZXe2WqIk1AY_yWjULB--0MjhQNf4p9zfP9ba1oOUuxFJu2M01gqdHTS-KQQE_calcKR7IE1VjjnZkbXQO4LvHzGtADmKaRADd8mQWVH6dvB" +
      "ytSVpmWXTBplVRRlbMiy3BflBS-L0iTuZPG8AO78n2Y6hY2x2cLLVVp227RTeKdmz67VeUnKeSvKay03-N-c22bNA87nL7LQxls",
  },
];
