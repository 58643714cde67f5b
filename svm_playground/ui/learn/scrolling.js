// On a narrow screen these buttons lie below what they change, so a press brings that into view.
window.scrollLesson ??= ({ target }) => {
  const changed = { "show-me": "lesson-plots", "next-lesson": "lesson-picker" };
  for (const [button, part] of Object.entries(changed)) {
    const shown = target.closest(`.st-key-${button}`) && document.querySelector(`.st-key-${part}`);
    if (shown && shown.getBoundingClientRect().top < 0) shown.scrollIntoView({ behavior: "smooth" });
  }
};
addEventListener("click", window.scrollLesson, true);
