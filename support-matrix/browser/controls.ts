// What a user does with the plugin's own controls, in English.

export const button = (within, name) => within.getByRole("button", { name, exact: true });

export const dialog = (tab, name) => tab.getByRole("dialog", { name, exact: true });

export const line = (within, env) => within.getByRole("listitem", { name: env, exact: true });

export const field = (within, label) => within.getByLabel(label, { exact: true });

export const loosening = (within) => dialog(within, "Loosen this connection?");

export const choose = (within, name) => within.getByRole("radio", { name, exact: true }).check();

export const gone = (locator) => locator.waitFor({ state: "detached" });

export async function fillIn(form, values) {
  for (const [label, value] of Object.entries(values)) await field(form, label).fill(String(value));
}

export async function submit(form, verb) {
  await button(form, verb).click();
  await gone(form);
}

/** Resolves to the text of the error that has this heading. */
export function failure(within, heading) {
  return within.getByRole("alert").filter({ hasText: heading }).innerText();
}

export async function startAdding(page) {
  await button(page, "Add connection").click();
  return dialog(page, "Add connection");
}

export async function setAccess(page, env, access, { loosens = false } = {}) {
  await line(page, env).getByRole("combobox").selectOption(access);
  if (loosens) await submit(loosening(page), "Loosen");
  await line(page, env).locator(`[data-value="${access}"]`).waitFor();
}

export async function setSwitch(page, name, checked) {
  await page.getByRole("switch", { name, checked: !checked }).click();
  await page.getByRole("switch", { name, checked }).waitFor();
}

/** Clicks a button that copies, and returns what is then on the clipboard. */
export async function copyWith(copyButton) {
  const tab = copyButton.page();
  await tab.evaluate(() => navigator.clipboard.writeText(""));
  await copyButton.click();
  return tab.evaluate(async () => {
    for (;;) {
      const text = await navigator.clipboard.readText();
      if (text) return text;
    }
  });
}
