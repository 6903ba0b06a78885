// A slider over a list of values. It reports the one on which it is let go.
export default function ({ parentElement, data, setStateValue }) {
  const [slider, bubble] = parentElement.querySelector(".gd-ladder").children
  const version = `${data.visit} ${data.version}`
  const text = () => data.texts[slider.value]

  // While the user moves on, an answer to their last move must not pull the thumb back.
  const theirs = slider.dataset.version === version && data.texts.indexOf(slider.ariaValueText)
  slider.max = data.texts.length - 1
  slider.value = theirs === false || theirs < 0 ? data.at : theirs
  slider.dataset.version = version
  slider.ariaLabel = data.label
  slider.ariaValueText = text()

  slider.oninput = () => (bubble.textContent = slider.ariaValueText = text())
  slider.onpointerup = slider.onblur = () => (bubble.textContent = "")
  slider.onchange = () => {
    bubble.textContent = ""
    setStateValue("report", { visit: data.visit, version: data.version, text: text() })
  }
}
