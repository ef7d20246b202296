type t = { course : string; teacher : int; seats : int }

exception Malformed of string

let number field text = try int_of_string text with Failure _ -> raise (Malformed field)

let parse line =
  match String.split_on_char ',' line with
  | [ course; teacher; seats ] ->
    let teacher = number "teacher" teacher in
    { course; teacher; seats = number "seats" seats }
  | _ -> raise (Malformed "line")
