module Amount = Money.Amount

let reprint text = Result.map Amount.to_string (Amount.of_string text)

let () =
  assert (reprint "1234567.8" = Ok "1,234,567.80");
  assert (reprint "-0.05" = Ok "-0.05");
  List.iter
    (fun text -> assert (Result.is_error (reprint text)))
    [ ""; "-"; "1."; "1.234"; "1e3"; "99999999999999999999" ]
