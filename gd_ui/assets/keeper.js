// Holds the experiment in this tab's sessionStorage, and hands it back to a fresh session.
const PREFIX = "gradient-descent-lab "

export default function ({ data, setStateValue }) {
  let items = {}
  try {
    if (data.restored) {
      for (const [name, text] of Object.entries(data.items)) sessionStorage.setItem(PREFIX + name, text)
    }
    const names = Object.keys(sessionStorage).filter((name) => name.startsWith(PREFIX))
    items = Object.fromEntries(names.map((name) => [name.slice(PREFIX.length), sessionStorage[name]]))
  } catch {
    // Storage is blocked or full. The app works without it.
  }
  if (!data.speaks) return
  if (!data.restored) setStateValue("report", { visit: data.visit, items })

  // After a lost connection Streamlit waits for the next click, and a fresh session would drop it.
  const app = document.querySelector(".stApp")
  window.gdReconnection?.disconnect()
  window.gdReconnection = new MutationObserver(() => {
    if (app.dataset.testConnectionState === "CONNECTED") setStateValue("report", { woke: Date.now() })
  })
  window.gdReconnection.observe(app, { attributeFilter: ["data-test-connection-state"] })
}
