(** A double-entry journal. A transaction is a line with a date and a payee,
    then indented postings that sum to zero. One posting may leave out its
    amount. A semicolon starts a comment. *)

type posting = { account : string; amount : Money.Amount.t }
type transaction = { date : string; payee : string; postings : posting list }

val parse : string list -> (transaction list, string) result
(** Reads the lines of a journal. An error starts with its line number. *)
