open Base.Outcome
module Amount = Money.Amount

type posting = { account : string; amount : Amount.t }
type transaction = { date : string; payee : string; postings : posting list }

type draft = {
  line : int;
  entry : transaction;
  remainder : string option; (* the account that takes the difference *)
}

let at line = Result.map_error (Printf.sprintf "line %d: %s" line)

let post draft account amount =
  let postings = { account; amount } :: draft.entry.postings in
  { draft with entry = { draft.entry with postings } }

let read_line drafts (line, text) =
  let indented = text <> "" && (text.[0] = ' ' || text.[0] = '\t') in
  at line
  @@
  match (indented, Base.Text.(words (before ';' text)), drafts) with
  | _, [], _ -> Ok drafts
  | false, date :: payee, _ ->
      let entry = { date; payee = String.concat " " payee; postings = [] } in
      Ok ({ line; entry; remainder = None } :: drafts)
  | true, _, [] -> failf "this posting has no transaction"
  | true, [ account ], ({ remainder = None; _ } as draft) :: rest ->
      Ok ({ draft with remainder = Some account } :: rest)
  | true, [ account; amount ], draft :: rest ->
      let* amount = Amount.of_string amount in
      Ok (post draft account amount :: rest)
  | true, _, _ -> failf "expected an account and an amount"

let balance finished draft =
  let total =
    List.fold_left
      (fun sum posting -> Amount.add sum posting.amount)
      Amount.zero draft.entry.postings
  in
  match draft.remainder with
  | Some account -> Ok ((post draft account (Amount.neg total)).entry :: finished)
  | None when Amount.is_zero total -> Ok (draft.entry :: finished)
  | None -> at draft.line (failf "the postings are off by %s" (Amount.to_string total))

let parse lines =
  let* drafts = fold read_line [] (List.mapi (fun i text -> (i + 1, text)) lines) in
  fold balance [] drafts
