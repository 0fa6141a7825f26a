"""The desk under test. Each reply says which step it is, and each value that a user types is theirs alone."""

# Slack takes one post a second in a channel, so one queue could not take a whole run's cards.
QUEUES = 40
CHANNELS = [f"C0QUEUE{n}" for n in range(QUEUES)]

_QUEUES = "".join(f"  queue_{n}: {{slack: {channel}}}\n" for n, channel in enumerate(CHANNELS))
_TO_STAFF = "".join(
    f"  - if: (order or '0')[-3:] | int % {QUEUES} == {n}\n    then: [escalate: queue_{n}]\n" for n in range(1, QUEUES)
)

FILES = {
    "config/desk.yaml": f"ask_for_rating: false\ndefault_queue: queue_0\nqueues:\n{_QUEUES}",
    "config/connections.yaml": """
shop:
  base_url: ${SHOP_URL}
  auth: {bearer: "${SHOP_TOKEN}"}
""",
    "config/fields.yaml": r"""
order: {type: text, pattern: 'W\d{6}', ask: "Step 1: which order?"}
parcel: {type: text, pattern: 'P\d{6}', ask: "Step 3: which parcel?"}
voucher: {type: text, pattern: 'V\d{6}', ask: "Step 4: which voucher?"}
amount: {type: number}
""",
    "handlers/look_up.yaml": """
connection: shop
timeout: 5s
request: {path: "/orders/{{ order }}"}
responses:
  200: {save: {amount: "{{ response.body.amount }}"}}
""",
    "handlers/refund.yaml": """
connection: shop
timeout: 5s
requires: confirmed
request:
  method: POST
  path: /orders/{{ order }}/refund
  json: {parcel: "{{ parcel }}", voucher: "{{ voucher }}"}
""",
    "workflows/refund.yaml": """
title: Refund
examples: [refund, I want my money back]
steps:
  - ask: order
  - say: "Step 2: looking for {{ order }}."
  - call: look_up
  - ask: parcel
  - ask: voucher
  - call: look_up  # With nothing said first, this read has a head start.
  - confirm: "Step 5: refund {{ amount }}?"
  - say: "Step 6: refunding."
  - call: refund
  - resolve: "Step 7: refunded."
on_failure:
"""
    + _TO_STAFF
    + "  - escalate: queue_0\n",
    "workflows/complain.yaml": """
title: Complaint
examples: [complain, I am unhappy with the service]
steps:
  - ask: order
"""
    + _TO_STAFF
    + "  - escalate: queue_0\n",
}


def write_desk(folder):
    for name, text in FILES.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(text)
    return folder
