type input = { text : string; position : int }
type 'a t = input -> ('a * input, int * string) result

let return x input = Ok (x, input)
let ( >>= ) p f input = match p input with Ok (x, rest) -> f x rest | Error e -> Error e
let ( let* ) = ( >>= )
let ( >>| ) p f = p >>= fun x -> return (f x)
let ( <|> ) p q input = match p input with Error _ -> q input | ok -> ok
let ( *> ) p q = p >>= fun _ -> q
let ( <* ) p q = p >>= fun x -> q >>| fun _ -> x

let satisfy wanted test input =
  if input.position < String.length input.text && test input.text.[input.position] then
    Ok (input.text.[input.position], { input with position = input.position + 1 })
  else Error (input.position, wanted)

let char c = satisfy (String.make 1 c) (Char.equal c)
let keyword word = String.fold_left (fun p c -> p <* char c) (return ()) word

let take_while test input =
  let rec stop i = if i < String.length input.text && test input.text.[i] then stop (i + 1) else i in
  let position = stop input.position in
  Ok (String.sub input.text input.position (position - input.position), { input with position })

let rec many p =
  (let* x = p in
   let* rest = many p in
   return (x :: rest))
  <|> return []

let separated ~by p = (p >>= fun x -> many (by *> p) >>| List.cons x) <|> return []

let fix f =
  let rec p = lazy (f (fun input -> Lazy.force p input)) in
  Lazy.force p

let run p text =
  match p { text; position = 0 } with
  | Ok (x, rest) when rest.position = String.length text -> Ok x
  | Ok (_, rest) -> Error (Printf.sprintf "unexpected text at %d" rest.position)
  | Error (at, wanted) -> Error (Printf.sprintf "expected %s at %d" wanted at)
