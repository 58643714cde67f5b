// On a narrow screen the question lies below the plots, so "Show me" has to bring them into view.
window.showMe ??= ({ target }) => {
  if (!target.closest(".st-key-show-me")) return;
  const plots = document.querySelector(".st-key-lesson-plots");
  if (plots.getBoundingClientRect().top < 0) plots.scrollIntoView({ behavior: "smooth" });
};
addEventListener("click", window.showMe, true);
